// The matrix product. An element's terms are added in one order whatever tile it falls in,
// so a row's result does not depend on the other rows.
#pragma once
#include "pack.h"

namespace {

// One panel's share of a product: out = start + left · right.
struct PanelProduct {
  Matrix out, start, left;
  const float* right;
  const float* rowScales;
  const float* colScales;
  const int32_t* corrections;
  // The next panel is fetched into the cache a little at each step of this one.
  const char* upcoming;
  ptrdiff_t fetchStep;
};

template <class E, int Rows, int Vectors> TILE_FUNCTION void multiplyTile(PanelProduct& p, int row, int col) {
  typename E::Sum sums[Rows][Vectors];
  const float* left[Rows];
  UNROLL for (int r = 0; r < Rows; r++) {
    left[r] = p.left[row + r];
    // Hiding how the pointers relate keeps each in a register, instead of being worked out at every step.
    asm("" : "+r"(left[r]));
    UNROLL for (int v = 0; v < Vectors; v++) {
      sums[r][v] = E::RIGHT_OFFSET ? -p.corrections[row + r] : 0;
      if (Vectors > 1) __builtin_prefetch(p.out[row + r] + col + v * LANES, 1);
    }
  }

  const float* right = p.right + col;
  const char* upcoming = p.upcoming;
#pragma clang loop unroll_count(Rows == TILE_ROWS ? TILE_UNROLLING : 1)
  for (ptrdiff_t lane = 0, lanes = p.left.cols, step = p.fetchStep; lane < lanes; lane++, right += PANEL) {
    Floats b[Vectors];
    UNROLL for (int v = 0; v < Vectors; v++) b[v] = load(right + v * LANES);
    __builtin_prefetch(upcoming += step, 0, 2);
    UNROLL for (int r = 0; r < Rows; r++) {
      Floats a = left[r][lane];
      UNROLL for (int v = 0; v < Vectors; v++) sums[r][v] = E::dot(sums[r][v], a, b[v]);
    }
  }
  p.upcoming = upcoming;

  // Only a tile's last vector can overhang the last column.
  const int lastCount = p.out.cols - col - (Vectors - 1) * LANES;
  const Matrix out = p.out, start = p.start;
  const float *rowScales = p.rowScales + row, *colScales = p.colScales;
  UNROLL for (int r = 0; r < Rows; r++) {
    UNROLL for (int v = 0; v < Vectors; v++) {
      const int at = col + v * LANES, count = v + 1 < Vectors ? LANES : lastCount;
      Floats value = start ? load(start[row + r] + at, count) : Floats(0);
      Floats sum = __builtin_convertvector(sums[r][v], Floats);
      value = E::SCALED ? multiplyAdd(sum, load(colScales + at) * rowScales[r], value) : value + sum;
      store(out[row + r] + at, value, count);
    }
  }
}

template <class E, int Vectors, int Rows = TILE_ROWS> INLINE void multiplyRows(PanelProduct& p, int row, int col, int rows) {
  if (rows == Rows) multiplyTile<E, Rows, Vectors>(p, row, col);
  else if constexpr (Rows > 1) multiplyRows<E, Vectors, Rows - 1>(p, row, col, rows);
}

template <class E> void multiplyPanel(PanelProduct& p) {
  // Rows are shared evenly, since a tile of one or two rows waits on its loads.
  int tiles = int(ceilDivide(p.out.rows, TILE_ROWS));
  p.fetchStep = least<ptrdiff_t>(64, ceilDivide(PANEL * 4, tiles));
  for (int row = 0; tiles > 0; tiles--) {
    int rows = int(ceilDivide(p.out.rows - row, tiles));
    if (p.out.cols > PANEL - LANES) multiplyRows<E, TILE_VECTORS>(p, row, 0, rows);
    else for (int col = 0; col < p.out.cols; col += LANES) multiplyRows<E, 1>(p, row, col, rows);
    row += rows;
  }
}

// out = start + left · b, where `left` has the terms from the given lane on.
template <class E> void multiplyEncoded(Matrix out, Encoded left, Packed b, int lane, Matrix start) {
  for (int col = 0; col < b.cols; col += PANEL) {
    int width = least(PANEL, b.cols - col);
    PanelProduct product{
        .out = out.block(0, col, out.rows, width),
        .start = start ? start.block(0, col, out.rows, width) : start,
        .left = left.codes,
        .right = b.panelAt(col)[lane],
        .rowScales = left.scales,
        .colScales = b.scales() + col,
        .corrections = left.corrections,
        .upcoming = reinterpret_cast<const char*>(b.panelAt(col + PANEL < b.cols ? col + PANEL : 0)[lane]),
    };
    multiplyPanel<E>(product);
  }
}

template <class E> void multiplyBlock(Matrix out, Matrix a, bool transposed, Packed b, Matrix start, Workspace& work) {
  if (transposed) measureColumns<E>(a, work.scales);
  else measureRows<E>(a, work.scales);
  const int lanes = b.lanes();
  const int blockLanes = int(ceilDivide(lanes, ceilDivide(lanes, BLOCK_LANES)));
  for (int lane = 0; lane < lanes; lane += blockLanes, start = out) {
    int first = lane * GROUP<E>, depth = least(blockLanes * GROUP<E>, b.depth - first);
    Matrix slice = transposed ? a.block(first, 0, depth, a.cols) : a.block(0, first, a.rows, depth);
    multiplyEncoded<E>(out, packLeft<E>(slice, transposed, work), b, lane, start);
  }
}

Result multiply(Matrix workspace, Matrix out, Matrix a, bool transposed, Packed b, Matrix start) {
  Workspace* work = workspaceIn(workspace);
  REQUIRE(work && b.depth > 0 && out.cols == b.cols && (!start || sameShape(out, start)));
  REQUIRE(transposed ? a.is(b.depth, out.rows) : a.is(out.rows, b.depth));
  if (!out) return DONE;
  const int blockRows = int(ceilDivide(ceilDivide(out.rows, ceilDivide(out.rows, BLOCK_ROWS)), 48) * 48);
  for (int row = 0; row < out.rows; row += blockRows) {
    int rows = least(blockRows, out.rows - row);
    Matrix left = transposed ? a.block(0, row, a.rows, rows) : a.block(row, 0, rows, a.cols);
    Matrix startBlock = start ? start.block(row, 0, rows, out.cols) : start;
    withEncoding(b.precision, [&](auto encoding) {
      multiplyBlock<decltype(encoding)>(out.block(row, 0, rows, out.cols), left, transposed, b, startBlock, *work);
    });
  }
  return DONE;
}

}  // namespace

// The matrix product. An element's terms are added in one order whatever tile it falls in,
// so a row's result does not depend on the other rows.
#pragma once
#include "pack.h"

namespace {

// One panel's share of a product: out = start + left · right.
struct PanelProduct {
  Matrix out, start;
  Encoded left;
  const PanelHead* head;
  const float* right;
  // The first block of terms adds the rows' shifts for all blocks.
  bool isFirstBlock;
  // The next panel is fetched into the cache a little at each step of this one.
  const char* upcoming;
  ptrdiff_t fetchStep;
};

// Hides where an address comes from, so that the compiler keeps it in a register instead of working out others like it.
template <class T> INLINE T opaque(T value) {
  asm("" : "+r"(value));
  return value;
}

// A tile's place in its two operands. Each step takes one lane of every left row and one row of the panel.
template <int Rows, int Vectors> struct Cursor {
  const float* left[Rows];
  const float* right;
  const char* upcoming;
  ptrdiff_t fetchStep, lane = 0;

  template <class Sum, class Dot> INLINE void step(Sum (&sums)[Rows][Vectors], Dot dot) {
    Floats b[Vectors];
    UNROLL for (int v = 0; v < Vectors; v++) b[v] = load(right + v * LANES);
    if (!IS_WASM) __builtin_prefetch(upcoming += fetchStep, 0, 2);
    UNROLL for (int r = 0; r < Rows; r++) {
      const Floats a = left[r][lane];
      UNROLL for (int v = 0; v < Vectors; v++) sums[r][v] = dot(sums[r][v], a, b[v]);
    }
    right += PANEL;
    // WebAssembly has no address that adds two registers, so there each row's pointer moves.
    if (!IS_WASM) lane = opaque(lane + 1);
    else UNROLL for (int r = 0; r < Rows; r++) left[r] = opaque(left[r] + 1);
  }
};

#if defined(__x86_64__)
template <int Rows, int Vectors> INLINE void addRuns(Ints (&sums)[Rows][Vectors], Cursor<Rows, Vectors>& at, int lanes, int run) {
  const ptrdiff_t corrections = correctionsAt(lanes) + slotOf(run);
  const auto dot = [](Halves sum, Floats a, Floats b) { return sum + dotBytePairs(b, a); };
  do {
    Halves halves[Rows][Vectors];
    const ptrdiff_t slot = opaque(at.lane + corrections), end = least<ptrdiff_t>(at.lane + run, lanes);
    UNROLL for (int r = 0; r < Rows; r++) {
      UNROLL for (int v = 0; v < Vectors; v++) halves[r][v] = as<Halves>(Floats(at.left[r][slot]));
    }
    // Taking the first step apart spares copying each correction into several registers.
    at.step(halves, dot);
    while (at.lane < end) at.step(halves, dot);
    UNROLL for (int r = 0; r < Rows; r++) {
      UNROLL for (int v = 0; v < Vectors; v++) sums[r][v] = addHalves(sums[r][v], halves[r][v]);
    }
    // The registers are for the halves, so the wide sums must stay in memory.
    if (2 * Rows * Vectors > TILE_ROWS * TILE_VECTORS) asm("" : "+m"(sums));
  } while (at.lane < lanes);
}
#endif

template <class E, int Rows, int Vectors> TILE_FUNCTION void multiplyTile(PanelProduct& p, int row, int col) {
  typename E::Sum sums[Rows][Vectors];
  Cursor<Rows, Vectors> at{.right = p.right + col, .upcoming = p.upcoming, .fetchStep = p.fetchStep};
  const float* ahead = p.out[row] + col;
  UNROLL for (int r = 0; r < Rows; r++) {
    at.left[r] = opaque(r == 0 ? p.left.codes[row] : at.left[r - 1] + p.left.codes.stride);
    UNROLL for (int v = 0; v < Vectors; v++) {
      sums[r][v] = 0;
      __builtin_prefetch(ahead + v * LANES, 1);
    }
    ahead = opaque(ahead + p.out.stride);
  }

  const int lanes = p.left.codes.cols;
  if constexpr (E::IN_RUNS) addRuns(sums, at, lanes, longestRun<Rows>(p.left.squares + row, p.head->squares));
  else {
#pragma clang loop unroll_count(Rows == TILE_ROWS && !IS_WASM ? 2 : 1)
    for (const float* end = at.right + ptrdiff_t(lanes) * PANEL; at.right != end;) at.step(sums, E::dot);
  }
  p.upcoming = at.upcoming;

  static constexpr float ZEROS[PANEL] = {};
  const ptrdiff_t outStride = p.out.stride, startStride = p.start ? p.start.stride : 0;
  const float* start = p.start ? p.start[row] + col : ZEROS;
  float* out = p.out[row] + col;
  const Grids grids = p.left.grids.from(row);
  Floats colScales[Vectors], colSums[Vectors];
  UNROLL for (int v = 0; v < Vectors; v++) {
    colScales[v] = load(p.head->scales + col + v * LANES);
    colSums[v] = load((p.isFirstBlock ? p.head->sums + col : ZEROS) + v * LANES);
  }
  // Only a tile's last vector can overhang the last column.
  const int lastCount = p.out.cols - col - (Vectors - 1) * LANES;
  UNROLL for (int r = 0; r < Rows; r++) {
    const float scale = E::SCALED ? grids.scales[r] : 1, shift = E::SHIFTED ? grids.shifts[r] : 0;
    UNROLL for (int v = 0; v < Vectors; v++) {
      const int count = v + 1 < Vectors ? LANES : lastCount;
      const Floats sofar = load(start + v * LANES, count);
      Floats sum = __builtin_convertvector(sums[r][v], Floats);
      // Σ (a + shift) · b = Σ a · b + shift · Σ b
      if (E::SHIFTED) sum = multiplyAdd(colSums[v], shift, sum);
      store(out + v * LANES, E::SCALED ? multiplyAdd(sum, colScales[v] * scale, sofar) : sofar + sum, count);
    }
    out = opaque(out + outStride), start = opaque(start + startStride);
  }
}

template <class E, int Vectors, int Rows = TILE_ROWS> INLINE void multiplyRows(PanelProduct& p, int row, int col, int rows) {
  if (rows == Rows) multiplyTile<E, Rows, Vectors>(p, row, col);
  else if constexpr (Rows > 1) multiplyRows<E, Vectors, Rows - 1>(p, row, col, rows);
}

// Covers the columns from `col` on with the widest tiles that fit.
template <class E, int Vectors = TILE_VECTORS> INLINE void multiplyColumns(PanelProduct& p, int row, int col, int rows) {
  if (p.out.cols - col > (Vectors - 1) * LANES) multiplyRows<E, Vectors>(p, row, col, rows), col += Vectors * LANES;
  if constexpr (Vectors > 1) multiplyColumns<E, Vectors / 2>(p, row, col, rows);
}

template <class E> void multiplyPanel(PanelProduct& p) {
  // Rows are shared evenly, since a tile of one or two rows waits on its loads.
  const int tiles = int(ceilDivide(p.out.rows, TILE_ROWS)), fewest = p.out.rows / tiles, taller = p.out.rows % tiles;
  p.fetchStep = least(64, (PANEL * 4 + tiles - 1) / tiles);
  for (int tile = 0, row = 0; tile < tiles; tile++) {
    const int rows = fewest + (tile < taller);
    multiplyColumns<E>(p, row, 0, rows);
    row += rows;
  }
}

// out = start + left · b, where `left` has the terms from the given lane on.
template <class E> void multiplyEncoded(Matrix out, Encoded left, Packed b, int lane, Matrix start) {
  for (int col = 0; col < b.cols; col += PANEL) {
    const int width = least(PANEL, b.cols - col);
    PanelHead *head = panelAt<E>(b, col), *next = panelAt<E>(b, col + PANEL < b.cols ? col + PANEL : 0);
    PanelProduct product{
        .out = out.block(0, col, out.rows, width),
        .start = start ? start.block(0, col, out.rows, width) : start,
        .left = left,
        .head = head,
        .right = head->codes() + ptrdiff_t(lane) * PANEL,
        .isFirstBlock = lane == 0,
        .upcoming = reinterpret_cast<const char*>(next->codes() + ptrdiff_t(lane) * PANEL),
    };
    multiplyPanel<E>(product);
  }
}

template <class E> void multiplyBlock(Matrix out, Matrix a, bool transposed, Packed b, Matrix start, Workspace& work) {
  if (transposed) measureColumns<E>(a, LEFT, {work.scales, work.shifts});
  else measureRows<E>(a, LEFT, {work.scales, work.shifts});
  // The terms are shared evenly among blocks, each of which begins a run. Corrections take half of a block's room.
  const int lanes = b.lanes(), blocks = int(ceilDivide(lanes, E::IN_RUNS ? BLOCK_LANES / 2 : BLOCK_LANES));
  const int blockLanes = int(ceilDivide(lanes, 8 * blocks) * 8);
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

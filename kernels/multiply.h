// The matrix product. An element's terms are added in one order whatever tile it falls in,
// so a row's result does not depend on the other rows.
#pragma once
#include "pack.h"

namespace {

// One panel's share of a product: out = start + left · right.
struct PanelProduct {
  Matrix out, start;
  const Workspace& left;
  int lanes;
  Panel* panel;
  // The next panel is fetched into the cache a little at each step of this one.
  const char* upcoming;
  ptrdiff_t fetchStep;
};

// A tile's place in its two operands. Each step takes one lane of every left row and one row of the panel.
template <int Rows, int Vectors> struct Cursor {
  const float *left, *right;
  const char* upcoming;
  ptrdiff_t fetchStep;

  INLINE float leftAt(int row, int lane) const { return left[row * BLOCK_STRIDE + lane]; }

  template <class Sum, class Dot> INLINE void step(Sum (&sums)[Rows][Vectors], Dot dot) {
    Floats b[Vectors];
    UNROLL for (int v = 0; v < Vectors; v++) b[v] = load(right + v * LANES);
    if (CAN_PREFETCH) __builtin_prefetch(upcoming += fetchStep, 0, 2);
    UNROLL for (int r = 0; r < Rows; r++) {
      const Floats a = leftAt(r, 0);
      UNROLL for (int v = 0; v < Vectors; v++) sums[r][v] = dot(sums[r][v], a, b[v]);
    }
    left++, right += PANEL;
    // Hiding how the pointers move keeps the compiler from giving each row a pointer of its own.
    asm("" : "+r"(left), "+r"(right));
  }
};

#if defined(__x86_64__)
// `out` has the tile's rows of the result, which are fetched into the cache one in each run.
template <int Rows, int Vectors>
INLINE void addRuns(Ints (&sums)[Rows][Vectors], Cursor<Rows, Vectors>& at, int lanes, const uint32_t* handicap, Matrix out) {
  const auto dot = [](Halves sum, Floats a, Floats b) { return sum + dotBytePairs(b, a); };
  int lane = 0, run = 0;
  do {
    if (lane % SPAN == 0) {
      uint32_t totals = 0;
      UNROLL for (int r = 0; r < Rows; r++) totals |= as<uint32_t>(at.leftAt(r, NOTES + SQUARES_SLOT)) + *handicap;
      run = longestRun(totals), handicap++;
    }
    if (out.rows-- > 0) {
      UNROLL for (int v = 0; v < Vectors; v++) __builtin_prefetch(out.data + v * LANES, 1);
      out.data += out.stride;
    }
    Halves halves[Rows][Vectors];
    const float *corrections = at.left + NOTES + slotOf(run), *end = at.left + least(run, lanes - lane);
    UNROLL for (int r = 0; r < Rows; r++) {
      UNROLL for (int v = 0; v < Vectors; v++) halves[r][v] = as<Halves>(Floats(corrections[r * BLOCK_STRIDE]));
    }
    // Taking the first step apart spares copying each correction into several registers.
    at.step(halves, dot);
    while (at.left != end) at.step(halves, dot);
    UNROLL for (int r = 0; r < Rows; r++) {
      UNROLL for (int v = 0; v < Vectors; v++) sums[r][v] = addHalves(sums[r][v], halves[r][v]);
    }
    // The registers are for the halves, so the wide sums must stay in memory.
    if (2 * Rows * Vectors > TILE_ROWS * TILE_VECTORS) asm("" : "+m"(sums));
  } while ((lane += run) < lanes);
}
#endif

template <class E, int Rows, int Vectors> TILE_FUNCTION void multiplyTile(PanelProduct& p, int row, int col) {
  typename E::Sum sums[Rows][Vectors];
  Cursor<Rows, Vectors> at{p.left.block + row * BLOCK_STRIDE, p.panel->codes() + col, p.upcoming, p.fetchStep};
  const Matrix out = p.out.block(row, col, Rows, Vectors * LANES);
  UNROLL for (int r = 0; r < Rows; r++) {
    UNROLL for (int v = 0; v < Vectors; v++) {
      sums[r][v] = 0;
      if (!E::IN_RUNS) __builtin_prefetch(out[r] + v * LANES, 1);
    }
  }

  if constexpr (E::IN_RUNS) addRuns(sums, at, p.lanes, p.panel->handicaps, out);
  else {
    const float* end = at.left + p.lanes;
    do at.step(sums, E::dot);
    while (at.left != end);
  }
  p.upcoming = at.upcoming;

  static constexpr float ZEROS[PANEL] = {};
  const ptrdiff_t startStride = p.start ? p.start.stride : 0;
  const float* start = p.start ? p.start[row] + col : ZEROS;
  const float *scales = p.left.scales + row, *shifts = p.left.shifts + row;
  Floats colScales[Vectors], colSums[Vectors];
  UNROLL for (int v = 0; v < Vectors; v++) {
    colScales[v] = load(p.panel->scales + col + v * LANES);
    colSums[v] = load(p.panel->sums + col + v * LANES);
  }
  // Only a tile's last vector can overhang the last column.
  const int lastCount = p.out.cols - col - (Vectors - 1) * LANES;
  UNROLL for (int r = 0; r < Rows; r++) {
    const float scale = E::SCALED ? scales[r] : 1, shift = E::SHIFTED ? shifts[r] : 0;
    UNROLL for (int v = 0; v < Vectors; v++) {
      const int count = v + 1 < Vectors ? LANES : lastCount;
      const Floats sofar = load(start + r * startStride + v * LANES, count);
      Floats sum = __builtin_convertvector(sums[r][v], Floats);
      // Σ (a + shift) · b = Σ a · b + shift · Σ b
      if (E::SHIFTED) sum = multiplyAdd(colSums[v], shift, sum);
      store(out[r] + v * LANES, E::SCALED ? multiplyAdd(sum, colScales[v] * scale, sofar) : sofar + sum, count);
    }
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

// out = start + left · right, for one piece of each. `following` is the panel that will be needed after the last.
template <class E> void multiplyPiece(Matrix out, const Workspace& left, int lanes, Panel* right, Panel* following, Matrix start) {
  // Rows are shared evenly, since a tile of one or two rows waits on its loads.
  const int tiles = (out.rows + TILE_ROWS - 1) / TILE_ROWS, fewest = out.rows / tiles, taller = out.rows % tiles;
  PanelProduct p{.left = left, .lanes = lanes, .panel = right, .fetchStep = least(64, (PANEL * 4 + tiles - 1) / tiles)};
  for (int col = 0; col < out.cols; col += PANEL) {
    Panel* next = col + PANEL < out.cols ? p.panel->next(lanes) : following;
    p.out = out.block(0, col, out.rows, least(PANEL, out.cols - col));
    p.start = start ? start.block(0, col, out.rows, p.out.cols) : start;
    p.upcoming = reinterpret_cast<const char*>(next);
    for (int tile = 0, row = 0; tile < tiles; tile++) {
      const int rows = fewest + (tile < taller);
      multiplyColumns<E>(p, row, 0, rows);
      row += rows;
    }
    p.panel = next;
  }
}

template <class E> void multiplyBlocks(Matrix out, Matrix a, Form form, Packed b, Matrix start, Workspace& work) {
  // A shallow product waits for `out` more than for b, and a few rows at a time go through `out` in the order of memory.
  const int mostRows = b.depth <= 32 && form != TRANSPOSED ? 12 : BLOCK_ROWS;
  const unsigned tiles = (out.rows + TILE_ROWS - 1) / TILE_ROWS, blocks = (out.rows + mostRows - 1) / mostRows;
  const int blockRows = (tiles + blocks - 1) / blocks * TILE_ROWS;
  for (int row = 0; row < out.rows; row += blockRows) {
    const Matrix block = out.block(row, 0, least(blockRows, out.rows - row), out.cols);
    Matrix sofar = start ? start.block(row, 0, block.rows, out.cols) : start;
    for (int term = 0; term < b.depth; term += PIECE<E>, sofar = block) {
      const int terms = least(PIECE<E>, b.depth - term), nextTerm = term + terms < b.depth ? term + terms : 0;
      const Matrix piece = form == TRANSPOSED ? a.block(term, row, terms, block.rows) : a.block(row, term, block.rows, terms);
      encodeLeft<E>(piece, form, work);
      multiplyPiece<E>(block, work, lanesOf<E>(terms), b.panelAt<E>(term, 0), b.panelAt<E>(nextTerm, 0), sofar);
    }
  }
}

NOINLINE Result multiplyInForm(Matrix workspace, Matrix out, Matrix a, Form form, Packed b, Matrix start) {
  Workspace* work = workspaceIn(workspace);
  REQUIRE(work && b.depth > 0 && out.cols == b.cols && (!start || sameShape(out, start)));
  REQUIRE(form == TRANSPOSED ? a.is(b.depth, out.rows) : a.is(out.rows, b.depth));
  if (!out) return DONE;
  withEncoding(b.precision, [&](auto encoding) { multiplyBlocks<decltype(encoding)>(out, a, form, b, start, *work); });
  return DONE;
}

Result multiply(Matrix workspace, Matrix out, Matrix a, bool transposed, Packed b, Matrix start) {
  return multiplyInForm(workspace, out, a, transposed ? TRANSPOSED : PLAIN, b, start);
}

Result multiplyRotated(Matrix workspace, Matrix out, Matrix a, Packed b, Matrix start) {
  REQUIRE(b.precision == INT8 && b.depth % HADAMARD_SIZE == 0);
  return multiplyInForm(workspace, out, a, ROTATED, b, start);
}

}  // namespace

// Encodes the operands of a product into the order in which the tiles read them.
#pragma once
#include "arguments.h"
#include "encodings.h"
#include "hadamard.h"
#include "rows.h"
#include "runs.h"

namespace {

constexpr int PANEL = LANES * TILE_VECTORS;

// A dot product is taken in pieces of this many terms, each with a grid of its own for the left vector.
template <class E> constexpr int PIECE = E::SCALED ? 768 : 384;

static_assert(PIECE<Int8> == MIXED_SECTIONS * HADAMARD_SIZE, "A piece must be rotated apart from the others.");

// The left operand is encoded a piece and BLOCK_ROWS rows at a time, which stay in the L2 cache.
constexpr int BLOCK_ROWS = 192, BLOCK_LANES = 384;
// The padding keeps the rows of a tile out of each other's cache sets.
constexpr int BLOCK_STRIDE = BLOCK_LANES + 16;

struct Workspace {
  float block[BLOCK_ROWS * BLOCK_STRIDE];
  // A part of an operand waits here between two steps of its encoding.
  float between[BLOCK_LANES * PANEL];
  float scales[BLOCK_ROWS + LANES], shifts[BLOCK_ROWS + LANES];
};

INLINE Workspace* workspaceIn(Matrix memory) {
  return memory.rows == 1 && size_t(memory.cols) >= sizeof(Workspace) / 4 ? (Workspace*)memory.data : nullptr;
}

template <class E> INLINE int lanesOf(int terms) { return (terms + GROUP<E> - 1) / GROUP<E>; }

// A panel is one piece of PANEL columns. It begins with these facts, and a row of codes for each lane follows.
struct Panel {
  float scales[PANEL];
  // A left row's shift is multiplied by these sums of the columns' codes.
  float sums[PANEL];
  // This has room for every span of a piece, and ends at a cache line.
  uint32_t handicaps[32];

  float* codes() { return reinterpret_cast<float*>(this + 1); }
  Panel* next(int lanes) { return reinterpret_cast<Panel*>(codes() + lanes * PANEL); }
  static constexpr int64_t length(int lanes) { return sizeof(Panel) / 4 + lanes * PANEL; }
};

// A depth × cols right operand has all the panels of its first piece, then those of the second, and so on.
struct Packed {
  float* data;
  int depth, cols, precision;

  // Returns the room that the first `terms` terms of every column take.
  template <class E> int64_t lengthOf(int terms) const {
    const int rest = terms % PIECE<E>;
    const int64_t whole = terms / PIECE<E> * Panel::length(lanesOf<E>(PIECE<E>));
    return ceilDivide(cols, PANEL) * (whole + (rest ? Panel::length(lanesOf<E>(rest)) : 0));
  }
  int64_t length() const {
    return withEncoding(precision, [&](auto encoding) { return lengthOf<decltype(encoding)>(depth); });
  }
  template <class E> Panel* panelAt(int term, int col) const {
    const int lanes = lanesOf<E>(least(PIECE<E>, depth - term));
    return reinterpret_cast<Panel*>(data + lengthOf<E>(term) + col / PANEL * Panel::length(lanes));
  }
};

void read(Reader& reader, Packed& packed) {
  packed = {nullptr, reader.size(1), reader.size(2), reader.size(3)};
  packed.data = reader.claim(packed.length());
}

// The grids of consecutive vectors of an operand. Both arrays have room for a whole vector beyond their ends.
struct Grids {
  float *scales, *shifts;

  Grids from(int index) const { return {scales + index, shifts + index}; }
  INLINE void set(int index, Grid grid) const { store(scales + index, grid.scale), store(shifts + index, grid.shift); }
};

template <class E> void measureRows(Matrix x, Side side, Grids grids) {
  if constexpr (E::SCALED) {
    for (int first = 0; first < x.rows; first += LANES) {
      Floats lows[LANES], highs[LANES];
      UNROLL for (int i = 0; i < LANES; i++) lows[i] = highs[i] = 0;
      for (int row = first; row < least(x.rows, first + LANES); row++) {
        // Two chains hide the latency of the running measure.
        Measure even, odd;
        const float *from = x[row], *ahead = x[row + 2];
        int col = 0;
        for (; col + 2 * LANES <= x.cols; col += 2 * LANES) {
          UNROLL for (int i = 0; i < 2 * LANES; i += 16) __builtin_prefetch(ahead + col + i, 0, 2);
          even = E::include(even, load(from + col)), odd = E::include(odd, load(from + col + LANES));
        }
        for (; col < x.cols; col += LANES) even = E::include(even, load(from + col, x.cols - col));
        lows[row - first] = least(even.low, odd.low), highs[row - first] = E::joinHighs(even.high, odd.high);
      }
      grids.set(first, E::grid({reduceEach(lows, least<Floats>), reduceEach(highs, E::joinHighs)}, side));
    }
  }
}

// x has at most BLOCK_ROWS columns.
template <class E> void measureColumns(Matrix x, Side side, Grids grids) {
  if constexpr (E::SCALED) {
    Measure measures[BLOCK_ROWS / LANES];
    for (int row = 0; row < x.rows; row++) {
      forEachVector(x.cols, [&](int col, int count) {
        __builtin_prefetch(x[row + 8] + col);
        measures[col / LANES] = E::include(measures[col / LANES], load(x[row] + col, count));
      });
    }
    for (int col = 0; col < x.cols; col += LANES) grids.set(col, E::grid(measures[col / LANES], side));
  }
}

// A lane of `out` takes GROUP neighbours in a row of x. Rows are written in whole vectors of codes.
template <class E> void encodeRows(Matrix x, Grids grids, Matrix out) {
  using Code = typename E::Code;
  for (int row = 0; row < x.rows; row++) {
    const float factor = E::SCALED && grids.scales[row] != 0 ? 1 / grids.scales[row] : 0;
    const float shift = E::SHIFTED ? grids.shifts[row] : 0;
    const float* from = x[row];
    Code* to = reinterpret_cast<Code*>(out[row]);
    forEachVector(x.cols, [&](int col, int count) {
      auto codes = __builtin_convertvector(E::encode(load(from + col, count), factor, shift), Vector<Code>);
      __builtin_memcpy(to + col, &codes, sizeof codes);
    });
  }
}

// A lane of `out` takes GROUP neighbours in a column of x, which is at most a panel wide.
template <class E> void encodeColumns(Matrix x, Grids grids, Matrix out) {
  constexpr int WIDTH = 32 / GROUP<E>;
  Floats factors[TILE_VECTORS] = {};
  if constexpr (E::SCALED) {
    for (int col = 0; col < x.cols; col += LANES) factors[col / LANES] = inverse(load(grids.scales + col));
  }
  for (int row = 0; row < x.rows; row += GROUP<E>) {
    forEachVector(x.cols, [&](int col, int count) {
      const Floats shifts = E::SHIFTED ? load(grids.shifts + col) : Floats(0);
      __builtin_prefetch(x[row + 8] + col);
      Bits lanes = 0;
      UNROLL for (int i = 0; i < GROUP<E>; i++) {
        Floats values = row + i < x.rows ? load(x[row + i] + col, count) : Floats(0);
        lanes |= (E::encode(values, factors[col / LANES], shifts) & (~0u >> (32 - WIDTH))) << (WIDTH * i);
      }
      store(out[row / GROUP<E>] + col, as<Floats>(lanes));
    });
  }
}

// A left operand is taken as it is, transposed, or after `hadamard`.
enum Form { PLAIN, TRANSPOSED, ROTATED };

// Encodes at most BLOCK_ROWS rows and one piece of a left operand in the workspace's block, scales and shifts.
template <class E> void encodeLeft(Matrix x, Form form, Workspace& work) {
  const Grids grids{work.scales, work.shifts};
  static_assert(PIECE<E> / GROUP<E> <= (E::IN_RUNS ? NOTES : BLOCK_LANES) && 2 * NOTES <= BLOCK_LANES);
  const int rows = form == TRANSPOSED ? x.cols : x.rows, lanes = lanesOf<E>(form == TRANSPOSED ? x.rows : x.cols);
  const Matrix codes{work.block, rows, lanes, BLOCK_STRIDE};
  if (form == TRANSPOSED && GROUP<E> == 1) transpose(codes, x);
  else if (form == TRANSPOSED) {
    measureColumns<E>(x, LEFT, grids);
    for (int row = 0; row < rows; row += PANEL) {
      const Matrix turned{work.between, lanes, least(PANEL, rows - row), PANEL};
      encodeColumns<E>(x.block(0, row, x.rows, turned.cols), grids.from(row), turned);
      transpose(codes.block(row, 0, turned.cols, lanes), turned);
    }
  } else {
    // A few rows at a time stay in the L1 cache from step to step.
    const int few = x.cols > 256 ? least(6, LANES) : LANES;
    for (int row = 0; row < rows; row += few) {
      Matrix part = x.block(row, 0, least(few, rows - row), x.cols);
      if (form == ROTATED) {
        const Matrix rotated{work.between, part.rows, part.cols, part.cols};
        hadamard(rotated, part);
        part = rotated;
      }
      measureRows<E>(part, LEFT, grids.from(row));
      encodeRows<E>(part, grids.from(row), codes.block(row, 0, part.rows, lanes));
    }
  }
  for (int row = 0; E::IN_RUNS && row < rows; row++) writeNotes(codes[row], lanes);
}

template <class E> void sumColumns(Matrix codes, float* sums) {
  const Floats ones = as<Floats>(Bits(GROUP<E> == 4 ? 0x01010101 : 0x00010001));
  for (int col = 0; col < codes.cols; col += LANES) {
    Ints sum = -int(E::RIGHT_OFFSET) * GROUP<E> * codes.rows;
    for (int lane = 0; lane < codes.rows; lane++) sum = E::dot(sum, ones, load(codes[lane] + col));
    store(sums + col, __builtin_convertvector(sum, Floats));
  }
}

// Packs the columns from `col` on that x has, which fill at most one panel. A column has one grid for all its pieces.
template <class E> void packColumns(Packed out, int col, Matrix x, bool transposed, Workspace& work) {
  const Grids grids{work.scales, work.shifts};
  if (transposed) measureRows<E>(x, RIGHT, grids);
  else measureColumns<E>(x, RIGHT, grids);
  for (int term = 0; term < out.depth; term += PIECE<E>) {
    const int terms = least(PIECE<E>, out.depth - term);
    Panel& panel = *out.panelAt<E>(term, col);
    const Matrix codes{panel.codes(), lanesOf<E>(terms), transposed ? x.rows : x.cols, PANEL};
    if (!transposed) encodeColumns<E>(x.block(term, 0, terms, x.cols), grids, codes);
    else if (GROUP<E> == 1) transpose(codes, x.block(0, term, x.rows, terms));
    else {
      const Matrix encoded{work.block, x.rows, codes.rows, BLOCK_STRIDE};
      encodeRows<E>(x.block(0, term, x.rows, terms), grids, encoded);
      transpose(codes, encoded);
    }
    for (int at = 0; E::SCALED && at < codes.cols; at += LANES) store(panel.scales + at, load(grids.scales + at));
    if constexpr (E::SHIFTED) sumColumns<E>(codes, panel.sums);
    if (E::IN_RUNS) findHandicaps(panel.handicaps, codes);
  }
}

Result packedLength(int depth, int cols, int precision) { return Packed{nullptr, depth, cols, precision}.length(); }

NOINLINE Result pack(Matrix workspace, Packed out, Matrix x, bool transposed) {
  Workspace* work = workspaceIn(workspace);
  REQUIRE(work && (transposed ? x.is(out.cols, out.depth) : x.is(out.depth, out.cols)));
  for (int col = 0; col < out.cols; col += PANEL) {
    int width = least(PANEL, out.cols - col);
    Matrix source = transposed ? x.block(col, 0, width, out.depth) : x.block(0, col, out.depth, width);
    withEncoding(out.precision, [&](auto encoding) { packColumns<decltype(encoding)>(out, col, source, transposed, *work); });
  }
  return DONE;
}

}  // namespace

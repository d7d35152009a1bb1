// Encodes the operands of a product into the order in which the tiles read them.
#pragma once
#include "arguments.h"
#include "encodings.h"
#include "rows.h"
#include "runs.h"

namespace {

constexpr int PANEL = LANES * TILE_VECTORS;

// The left operand is encoded a block at a time: BLOCK_ROWS × BLOCK_LANES lanes stay in the L2 cache.
constexpr int BLOCK_ROWS = 192, BLOCK_LANES = 512;
// The padding keeps the rows of a tile out of each other's cache sets.
constexpr int BLOCK_STRIDE = BLOCK_LANES + 16;

struct Workspace {
  float block[BLOCK_ROWS * BLOCK_STRIDE];
  float turned[BLOCK_LANES * PANEL];
  float scales[BLOCK_ROWS], shifts[BLOCK_ROWS];
  RunSquares squares[BLOCK_ROWS];
};

INLINE Workspace* workspaceIn(Matrix memory) {
  return memory.rows == 1 && size_t(memory.cols) >= sizeof(Workspace) / 4 ? (Workspace*)memory.data : nullptr;
}

// A depth × cols right operand is a list of panels of PANEL columns.
struct Packed {
  float* data;
  int depth, cols, precision;

  int lanes() const {
    return withEncoding(precision, [&](auto encoding) { return int(ceilDivide(depth, GROUP<decltype(encoding)>)); });
  }
  int64_t length() const;
};

// A panel begins with these facts about its columns. Its codes follow, in a row for each lane of depth.
struct PanelHead {
  float scales[PANEL];
  // A left row's shift is multiplied by these sums of the columns' codes.
  float sums[PANEL];
  RunSquares squares;
  // The codes begin at a cache line.
  float padding[14];

  float* codes() { return reinterpret_cast<float*>(this + 1); }
};

INLINE int64_t panelLength(int lanes) { return sizeof(PanelHead) / 4 + int64_t(lanes) * PANEL; }
int64_t Packed::length() const { return ceilDivide(cols, PANEL) * panelLength(lanes()); }

template <class E> INLINE PanelHead* panelAt(Packed packed, int col) {
  return reinterpret_cast<PanelHead*>(packed.data + col / PANEL * panelLength(int(ceilDivide(packed.depth, GROUP<E>))));
}

void read(Reader& reader, Packed& packed) {
  packed = {nullptr, reader.size(1), reader.size(2), reader.size(3)};
  packed.data = reader.claim(packed.length());
}

// The grids of consecutive vectors of an operand. Both arrays have room for whole vectors.
struct Grids {
  float *scales, *shifts;

  Grids from(int index) const { return {scales + index, shifts + index}; }

  // The arrays hold the two parts of each measure until `settle` turns it into a grid.
  Measure measureAt(int index) const { return {load(shifts + index), load(scales + index)}; }
  void setMeasure(int index, Measure measure) const { store(shifts + index, measure.low), store(scales + index, measure.high); }
  template <class E> INLINE void settle(int length, Side side) const {
    forEachVector(length, [&](int index, int count) {
      const Grid grid = E::grid(measureAt(index), side);
      store(scales + index, grid.scale, count), store(shifts + index, grid.shift, count);
    });
  }
};

template <class E, int Span = LANES / 2> INLINE Measure joinLanes(Measure m) {
  if constexpr (Span == 0) return m;
  else return joinLanes<E, Span / 2>(E::join(m, {partners<Span>(m.low), partners<Span>(m.high)}));
}

template <class E> void measureRows(Matrix x, Side side, Grids grids) {
  if constexpr (E::SCALED) {
    for (int row = 0; row < x.rows; row++) {
      // Four chains hide the latency of the running measure.
      Measure chains[4];
      const float* from = x[row];
      int col = 0;
      for (; col + 4 * LANES <= x.cols; col += 4 * LANES) {
        UNROLL for (int i = 0; i < 4; i++) chains[i] = E::include(chains[i], load(from + col + i * LANES));
      }
      for (; col < x.cols; col += LANES) chains[0] = E::include(chains[0], load(from + col, x.cols - col));
      const Measure whole = joinLanes<E>(E::join(E::join(chains[0], chains[1]), E::join(chains[2], chains[3])));
      grids.shifts[row] = whole.low[0], grids.scales[row] = whole.high[0];
    }
    grids.settle<E>(x.rows, side);
  }
}

template <class E> void measureColumns(Matrix x, Side side, Grids grids) {
  if constexpr (E::SCALED) {
    for (int col = 0; col < x.cols; col += LANES) grids.setMeasure(col, {});
    for (int row = 0; row < x.rows; row++) {
      forEachVector(x.cols, [&](int col, int count) {
        __builtin_prefetch(x[row + 8] + col);
        grids.setMeasure(col, E::include(grids.measureAt(col), load(x[row] + col, count)));
      });
    }
    grids.settle<E>(x.cols, side);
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
      Bits lanes = 0;
      UNROLL for (int i = 0; i < GROUP<E>; i++) {
        Floats values = row + i < x.rows ? load(x[row + i] + col, count) : Floats(0);
        lanes |= (E::encode(values, factors[col / LANES], shifts) & (~0u >> (32 - WIDTH))) << (WIDTH * i);
      }
      store(out[row / GROUP<E>] + col, as<Floats>(lanes));
    });
  }
}

// Rows of a left operand, as the tiles read them.
struct Encoded {
  Matrix codes;
  Grids grids;
  RunSquares* squares;

  Encoded from(int row) const { return {codes.block(row, 0, codes.rows - row, codes.cols), grids.from(row), squares + row}; }
};

// Returns the room that a row of left codes takes, in whole cache lines.
template <class E> INLINE int encodedStride(int lanes) { return correctionsAt(lanes) * (E::IN_RUNS ? 2 : 1); }

template <class E> void prepareRuns(Encoded left, int rows) {
  if constexpr (E::IN_RUNS) {
    for (int row = 0; row < rows; row++) left.squares[row] = prepareLeftRuns(left.codes[row], left.codes.cols);
  }
}

// Fills the leading rows of `left`.
template <class E> void encodeLeft(Matrix x, Encoded left) {
  measureRows<E>(x, LEFT, left.grids);
  encodeRows<E>(x, left.grids, left.codes);
  prepareRuns<E>(left, x.rows);
}

// Fills the workspace's block with rows of the left operand, whose grids are already there.
template <class E> Encoded packLeft(Matrix x, bool transposed, Workspace& work) {
  const int rows = transposed ? x.cols : x.rows, lanes = int(ceilDivide(transposed ? x.rows : x.cols, GROUP<E>));
  const Encoded left{{work.block, rows, lanes, encodedStride<E>(lanes) | 16}, {work.scales, work.shifts}, work.squares};
  if (!transposed && GROUP<E> == 1) return {x, left.grids, left.squares};
  if (!transposed) encodeRows<E>(x, left.grids, left.codes);
  for (int row = 0; transposed && row < rows; row += PANEL) {
    Matrix turned{work.turned, lanes, least(PANEL, rows - row), PANEL};
    encodeColumns<E>(x.block(0, row, x.rows, turned.cols), left.grids.from(row), turned);
    transpose(left.codes.block(row, 0, turned.cols, lanes), turned);
  }
  prepareRuns<E>(left, rows);
  return left;
}

template <class E> void sumColumns(Matrix codes, float* sums) {
  const Floats ones = as<Floats>(Bits(GROUP<E> == 4 ? 0x01010101 : 0x00010001));
  for (int col = 0; col < codes.cols; col += LANES) {
    Ints sum = -int(E::RIGHT_OFFSET) * GROUP<E> * codes.rows;
    for (int lane = 0; lane < codes.rows; lane++) sum = E::dot(sum, ones, load(codes[lane] + col));
    store(sums + col, __builtin_convertvector(sum, Floats));
  }
}

template <class E> void packPanel(PanelHead& head, Matrix x, bool transposed, Workspace& work) {
  const int lanes = int(ceilDivide(transposed ? x.cols : x.rows, GROUP<E>));
  const Matrix codes{head.codes(), lanes, transposed ? x.rows : x.cols, PANEL};
  const Grids grids{head.scales, work.shifts};
  if (transposed) {
    measureRows<E>(x, RIGHT, grids);
    for (int lane = 0; lane < lanes; lane += BLOCK_LANES) {
      const Matrix encoded{work.block, x.rows, least(BLOCK_LANES, lanes - lane), BLOCK_STRIDE};
      const int col = lane * GROUP<E>;
      const Matrix slice = x.block(0, col, x.rows, least(BLOCK_LANES * GROUP<E>, x.cols - col));
      if (GROUP<E> > 1) encodeRows<E>(slice, grids, encoded);
      transpose(codes.block(lane, 0, encoded.cols, x.rows), GROUP<E> > 1 ? encoded : slice);
    }
  } else {
    measureColumns<E>(x, RIGHT, grids);
    encodeColumns<E>(x, grids, codes);
  }
  if constexpr (E::SHIFTED) sumColumns<E>(codes, head.sums);
  if constexpr (E::IN_RUNS) head.squares = measureRightRuns(codes);
}

Result packedLength(int depth, int cols, int precision) { return Packed{nullptr, depth, cols, precision}.length(); }

Result pack(Matrix workspace, Packed out, Matrix x, bool transposed) {
  Workspace* work = workspaceIn(workspace);
  REQUIRE(work && (transposed ? x.is(out.cols, out.depth) : x.is(out.depth, out.cols)));
  for (int col = 0; col < out.cols; col += PANEL) {
    int width = least(PANEL, out.cols - col);
    Matrix source = transposed ? x.block(col, 0, width, out.depth) : x.block(0, col, out.depth, width);
    withEncoding(out.precision, [&](auto encoding) {
      using E = decltype(encoding);
      packPanel<E>(*panelAt<E>(out, col), source, transposed, *work);
    });
  }
  return DONE;
}

}  // namespace

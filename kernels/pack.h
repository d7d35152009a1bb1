// Encodes the operands of a product into the order in which the tiles read them.
#pragma once
#include "arguments.h"
#include "encodings.h"
#include "rows.h"

namespace {

constexpr int PANEL = LANES * TILE_VECTORS;

// The left operand is encoded a block at a time: BLOCK_ROWS × BLOCK_LANES lanes stay in the L2 cache.
constexpr int BLOCK_ROWS = 192, BLOCK_LANES = 512;
// The padding keeps the rows of a tile out of each other's cache sets.
constexpr int BLOCK_STRIDE = BLOCK_LANES + 16;

struct Workspace {
  float block[BLOCK_ROWS * BLOCK_STRIDE];
  float turned[BLOCK_LANES * PANEL];
  float scales[BLOCK_ROWS];
  int32_t corrections[BLOCK_ROWS];
};

INLINE Workspace* workspaceIn(Matrix memory) {
  return memory.rows == 1 && size_t(memory.cols) >= sizeof(Workspace) / 4 ? (Workspace*)memory.data : nullptr;
}

// A depth × cols right operand: panels of PANEL columns, each `lanes` rows deep, then a scale for each column.
struct Packed {
  float* data;
  int depth, cols, precision;

  int lanes() const {
    return withEncoding(precision, [&](auto encoding) { return int(ceilDivide(depth, GROUP<decltype(encoding)>)); });
  }
  int64_t paddedCols() const { return ceilDivide(cols, PANEL) * PANEL; }
  int64_t length() const { return paddedCols() * (lanes() + 1); }
  float* scales() const { return data + paddedCols() * lanes(); }
  Matrix panelAt(int col) const { return {data + int64_t(col) * lanes(), lanes(), PANEL, PANEL}; }
};

void read(Reader& reader, Packed& packed) {
  packed = {nullptr, reader.size(1), reader.size(2), reader.size(3)};
  packed.data = reader.claim(packed.length());
}

INLINE Floats inverse(Floats scale) { return scale == 0.0f ? Floats(0) : 1.0f / scale; }

template <class E> void measureRows(Matrix x, float* scales) {
  if constexpr (E::SCALED) {
    for (int row = 0; row < x.rows; row++) {
      // Four chains hide the latency of the running measure.
      Floats measures[4] = {};
      int col = 0;
      for (; col + 4 * LANES <= x.cols; col += 4 * LANES) {
        UNROLL for (int i = 0; i < 4; i++) measures[i] = E::measure(measures[i], load(x[row] + col + i * LANES));
      }
      for (; col < x.cols; col += LANES) measures[0] = E::measure(measures[0], load(x[row] + col, x.cols - col));
      scales[row] = reduce(E::join(E::join(measures[0], measures[1]), E::join(measures[2], measures[3])), E::join);
    }
    forEachVector(x.rows, [&](int row, int count) { store(scales + row, E::scale(load(scales + row, count)), count); });
  }
}

// `scales` must have room for whole vectors.
template <class E> void measureColumns(Matrix x, float* scales) {
  if constexpr (E::SCALED) {
    for (int col = 0; col < x.cols; col += LANES) store(scales + col, 0.0f);
    for (int row = 0; row < x.rows; row++) {
      forEachVector(x.cols, [&](int col, int count) {
        __builtin_prefetch(x[row + 8] + col);
        store(scales + col, E::measure(load(scales + col), load(x[row] + col, count)));
      });
    }
    for (int col = 0; col < x.cols; col += LANES) store(scales + col, E::scale(load(scales + col)));
  }
}

// A lane of `out` takes GROUP neighbours in a row of x. Rows are written in whole vectors of codes.
template <class E> void encodeRows(Matrix x, const float* scales, float offset, Matrix out) {
  using Code = typename E::Code;
  for (int row = 0; row < x.rows; row++) {
    float factor = E::SCALED && scales[row] != 0 ? 1 / scales[row] : 0;
    const float* from = x[row];
    Code* to = reinterpret_cast<Code*>(out[row]);
    forEachVector(x.cols, [&](int col, int count) {
      auto codes = __builtin_convertvector(E::encode(load(from + col, count), factor, offset), Vector<Code>);
      __builtin_memcpy(to + col, &codes, sizeof codes);
    });
  }
}

// A lane of `out` takes GROUP neighbours in a column of x, which is at most a panel wide.
template <class E> void encodeColumns(Matrix x, const float* scales, float offset, Matrix out) {
  constexpr int WIDTH = 32 / GROUP<E>;
  Floats factors[TILE_VECTORS] = {};
  if constexpr (E::SCALED) {
    for (int col = 0; col < x.cols; col += LANES) factors[col / LANES] = inverse(load(scales + col));
  }
  for (int row = 0; row < x.rows; row += GROUP<E>) {
    forEachVector(x.cols, [&](int col, int count) {
      Bits lanes = 0;
      UNROLL for (int i = 0; i < GROUP<E>; i++) {
        Floats values = row + i < x.rows ? load(x[row + i] + col, count) : Floats(0);
        lanes |= (E::encode(values, factors[col / LANES], offset) & (~0u >> (32 - WIDTH))) << (WIDTH * i);
      }
      store(out[row / GROUP<E>] + col, as<Floats>(lanes));
    });
  }
}

// Rows of a left operand as the tiles read them, with the scale of each and what its sums must be corrected by.
struct Encoded {
  Matrix codes;
  float* scales;
  int32_t* corrections;

  Encoded from(int row) const { return {codes.block(row, 0, codes.rows - row, codes.cols), scales + row, corrections + row}; }
};

template <class E> void findCorrections(Encoded left, int rows) {
  for (int row = 0; E::RIGHT_OFFSET && row < rows; row++) {
    typename E::Sum sum = 0;
    Floats offsets = as<Floats>(Bits(E::RIGHT_OFFSET * 0x01010101u));
    forEachVector(left.codes.cols, [&](int lane, int count) {
      sum = E::dot(sum, load(left.codes[row] + lane, count), offsets);
    });
    left.corrections[row] = __builtin_reduce_add(as<Ints>(sum));
  }
}

// Fills the leading rows of `left`.
template <class E> void encodeLeft(Matrix x, Encoded left) {
  measureRows<E>(x, left.scales);
  encodeRows<E>(x, left.scales, 0, left.codes);
  findCorrections<E>(left, x.rows);
}

// Fills the workspace's block with rows of the left operand, whose scales are already there.
template <class E> Encoded packLeft(Matrix x, bool transposed, Workspace& work) {
  int rows = transposed ? x.cols : x.rows;
  int lanes = int(ceilDivide(transposed ? x.rows : x.cols, GROUP<E>));
  Encoded left{{work.block, rows, lanes, (lanes + 15) / 16 * 16 | 16}, work.scales, work.corrections};
  if (!transposed) encodeRows<E>(x, work.scales, 0, left.codes);
  for (int row = 0; transposed && row < rows; row += PANEL) {
    Matrix turned{work.turned, lanes, least(PANEL, rows - row), PANEL};
    encodeColumns<E>(x.block(0, row, x.rows, turned.cols), work.scales + row, 0, turned);
    transpose(left.codes.block(row, 0, turned.cols, lanes), turned);
  }
  findCorrections<E>(left, rows);
  return left;
}

template <class E> void packPanel(Matrix panel, float* scales, Matrix x, bool transposed, Workspace& work) {
  if (!transposed) {
    measureColumns<E>(x, scales);
    return encodeColumns<E>(x, scales, E::RIGHT_OFFSET, panel);
  }
  measureRows<E>(x, scales);
  for (int lane = 0; lane < panel.rows; lane += BLOCK_LANES) {
    Matrix encoded{work.block, x.rows, least(BLOCK_LANES, panel.rows - lane), BLOCK_STRIDE};
    int col = lane * GROUP<E>;
    encodeRows<E>(x.block(0, col, x.rows, least(BLOCK_LANES * GROUP<E>, x.cols - col)), scales, E::RIGHT_OFFSET, encoded);
    transpose(panel.block(lane, 0, encoded.cols, x.rows), encoded);
  }
}

Result packedLength(int depth, int cols, int precision) { return Packed{nullptr, depth, cols, precision}.length(); }

Result pack(Matrix workspace, Packed out, Matrix x, bool transposed) {
  Workspace* work = workspaceIn(workspace);
  REQUIRE(work && (transposed ? x.is(out.cols, out.depth) : x.is(out.depth, out.cols)));
  for (int col = 0; col < out.cols; col += PANEL) {
    int width = least(PANEL, out.cols - col);
    Matrix source = transposed ? x.block(col, 0, width, out.depth) : x.block(0, col, out.depth, width);
    withEncoding(out.precision, [&](auto encoding) {
      packPanel<decltype(encoding)>(out.panelAt(col), out.scales() + col, source, transposed, *work);
    });
  }
  return DONE;
}

}  // namespace

// A whole BiLSTM layer, for parsing. Its input is encoded once for both directions, and its gates never leave the cache.
#pragma once
#include "lstm.h"
#include "multiply.h"

namespace {

// The input product is made for this many rows at a time, unless one step has more.
constexpr int GATE_ROWS = 48;

struct Direction {
  Packed input, recurrent;
  Matrix bias, initialHidden, initialCell;

  bool fits(int inputs, int size, int precision) const {
    return input.depth == inputs && recurrent.depth == size && input.cols == 4 * size && recurrent.cols == 4 * size &&
           input.precision == precision && recurrent.precision == precision && bias.is(1, 4 * size) &&
           initialHidden.is(1, size) && initialCell.is(1, size);
  }
};

// The rows of the scratch memory, which is all that the layer writes but for its output.
struct LayerScratch {
  float* next;

  Matrix take(int rows, int cols) {
    Matrix matrix{next, rows, cols, (cols + 15) / 16 * 16};
    next += rows * matrix.stride;
    return matrix;
  }
  template <class E> Encoded takeEncoded(int rows, int depth) {
    const int lanes = int(ceilDivide(depth, GROUP<E>));
    const Matrix codes = take(rows, encodedStride<E>(lanes)).block(0, 0, rows, lanes);
    return {codes, {take(1, rows).data, take(1, rows).data}, reinterpret_cast<RunSquares*>(take(1, 2 * rows).data)};
  }
};

// Forwards the short sequences drop out at their ends, and backwards they join with their initial state.
template <class E>
void runDirection(Matrix out, Encoded x, Indices steps, const Direction& own, bool reversed, LayerScratch scratch) {
  const int size = out.cols, sequences = steps[1], stepCount = steps.length - 1;
  Matrix gates = scratch.take(greatest(sequences, GATE_ROWS), 4 * size), cell = scratch.take(sequences, size);
  Encoded hidden = scratch.takeEncoded<E>(sequences, size);
  for (int row = 0; row < sequences; row++) {
    mapElements(rowOf(cell, row), [](Floats value) { return value; }, own.initialCell);
  }
  encodeLeft<E>({own.initialHidden.data, sequences, size, 0}, hidden);

  int firstRow = 0, endRow = 0;
  for (int turn = 0; turn < stepCount; turn++) {
    const int t = reversed ? stepCount - 1 - turn : turn, rows = steps[t + 1] - steps[t];
    if (steps[t] < firstRow || steps[t + 1] > endRow) {
      int from = t, to = t + 1;
      if (reversed) while (from > 0 && steps[to] - steps[from - 1] <= gates.rows) from--;
      else while (to < stepCount && steps[to + 1] - steps[from] <= gates.rows) to++;
      firstRow = steps[from], endRow = steps[to];
      const Matrix sums = gates.block(0, 0, endRow - firstRow, gates.cols);
      multiplyEncoded<E>(sums, x.from(firstRow), own.input, 0, {own.bias.data, sums.rows, sums.cols, 0});
    }
    const Matrix sums = gates.block(steps[t] - firstRow, 0, rows, gates.cols), latest = out.block(steps[t], 0, rows, size);
    multiplyEncoded<E>(sums, hidden, own.recurrent, 0, sums);
    lstmCell(latest, cell.block(0, 0, rows, size), sums, cell.block(0, 0, rows, size));
    encodeLeft<E>(latest, hidden);
  }
}

// Steps begin at row 0, and none has more rows than the one before.
bool areSteps(Indices steps, int rows) {
  if (steps.length < 2 || !isPartition(steps, rows)) return false;
  for (int t = 2; t < steps.length; t++) {
    if (steps[t] - steps[t - 1] > steps[t - 1] - steps[t - 2]) return false;
  }
  return true;
}

Result lstmLayer(Matrix out, Matrix scratch, Matrix x, Indices steps,
                 Packed forwardInput, Packed forwardRecurrent, Matrix forwardBias, Matrix forwardHidden, Matrix forwardCell,
                 Packed backwardInput, Packed backwardRecurrent, Matrix backwardBias, Matrix backwardHidden, Matrix backwardCell) {
  const Direction forward{forwardInput, forwardRecurrent, forwardBias, forwardHidden, forwardCell};
  const Direction backward{backwardInput, backwardRecurrent, backwardBias, backwardHidden, backwardCell};
  const int size = out.cols / 2, precision = forwardInput.precision;
  REQUIRE(size > 0 && x.cols > 0 && out.is(x.rows, 2 * size) && areSteps(steps, x.rows));
  REQUIRE(forward.fits(x.cols, size, precision) && backward.fits(x.cols, size, precision));
  // src/nn/kernels.ts has the same sum.
  REQUIRE(scratch.is(1, int64_t(x.rows + 8) * (x.cols + 48) + int64_t(steps[1] + GATE_ROWS) * (6 * size + 80)));
  withEncoding(precision, [&](auto encoding) {
    using E = decltype(encoding);
    LayerScratch rest{scratch.data};
    const Encoded encoded = rest.takeEncoded<E>(x.rows, x.cols);
    encodeLeft<E>(x, encoded);
    runDirection<E>(out.block(0, 0, out.rows, size), encoded, steps, forward, false, rest);
    runDirection<E>(out.block(0, size, out.rows, size), encoded, steps, backward, true, rest);
  });
  return DONE;
}

}  // namespace

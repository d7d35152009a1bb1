// A whole BiLSTM layer, for parsing. Its gates never leave the cache.
#pragma once
#include "lstm.h"
#include "multiply.h"

namespace {

// The input's share of the gates is found for this many rows at a time, unless one step has more.
constexpr int GATE_ROWS = 48;

struct Recurrence {
  Packed weights;
  Matrix initialHidden, initialCell;

  bool fits(int size, int precision) const {
    return weights.depth == size && weights.cols == int64_t(4) * size && weights.precision == precision &&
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
// `findSums(sums, row, reversed)` fills `sums` with the input's share of the gates, from that row of the layer on.
template <class E, class FindSums>
void runDirection(Matrix out, Indices steps, const Recurrence& own, bool reversed, LayerScratch scratch, FindSums findSums) {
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
      findSums(gates.block(0, 0, endRow - firstRow, gates.cols), firstRow, reversed);
    }
    const Matrix sums = gates.block(steps[t] - firstRow, 0, rows, gates.cols), latest = out.block(steps[t], 0, rows, size);
    multiplyEncoded<E>(sums, hidden, own.weights, 0, sums);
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

struct Layer {
  Matrix out;
  Indices steps;
  Recurrence forward, backward;
  int size = out.cols / 2, precision = forward.weights.precision;

  // The scratch memory has room for `inputs` encoded columns. src/nn/kernels.ts has the same sum.
  bool fits(Matrix scratch, int inputs) const {
    return size > 0 && out.cols == 2 * size && areSteps(steps, out.rows) && forward.fits(size, precision) &&
           backward.fits(size, precision) &&
           scratch.is(1, int64_t(out.rows + 8) * (inputs + 48) + int64_t(steps[1] + GATE_ROWS) * (6 * size + 80));
  }
  template <class E, class FindSums> void run(LayerScratch scratch, FindSums findSums) const {
    runDirection<E>(out.block(0, 0, out.rows, size), steps, forward, false, scratch, findSums);
    runDirection<E>(out.block(0, size, out.rows, size), steps, backward, true, scratch, findSums);
  }
};

Result lstmLayer(Matrix out, Matrix scratch, Matrix x, Indices steps,
                 Packed forwardInput, Matrix forwardBias, Packed forwardRecurrent, Matrix forwardHidden, Matrix forwardCell,
                 Packed backwardInput, Matrix backwardBias, Packed backwardRecurrent, Matrix backwardHidden, Matrix backwardCell) {
  const Layer layer{out, steps, {forwardRecurrent, forwardHidden, forwardCell}, {backwardRecurrent, backwardHidden, backwardCell}};
  REQUIRE(layer.fits(scratch, x.cols) && x.cols > 0 && x.rows == out.rows);
  const Packed inputs[] = {forwardInput, backwardInput};
  const Matrix biases[] = {forwardBias, backwardBias};
  for (const Packed& input : inputs) REQUIRE(input.depth == x.cols && input.cols == 4 * layer.size && input.precision == layer.precision);
  for (const Matrix& bias : biases) REQUIRE(bias.is(1, 4 * layer.size));
  withEncoding(layer.precision, [&](auto encoding) {
    using E = decltype(encoding);
    // The input is encoded once for both directions.
    LayerScratch rest{scratch.data};
    const Encoded encoded = rest.takeEncoded<E>(x.rows, x.cols);
    encodeLeft<E>(x, encoded);
    layer.run<E>(rest, [&](Matrix sums, int row, bool reversed) {
      multiplyEncoded<E>(sums, encoded.from(row), inputs[reversed], 0, {biases[reversed].data, sums.rows, sums.cols, 0});
    });
  });
  return DONE;
}

Result lstmLayerFromSums(Matrix out, Matrix scratch, Matrix table, Indices rows, Indices steps,
                         Packed forwardRecurrent, Matrix forwardHidden, Matrix forwardCell,
                         Packed backwardRecurrent, Matrix backwardHidden, Matrix backwardCell) {
  const Layer layer{out, steps, {forwardRecurrent, forwardHidden, forwardCell}, {backwardRecurrent, backwardHidden, backwardCell}};
  REQUIRE(layer.fits(scratch, 0) && table.cols == int64_t(8) * layer.size && rows.length == out.rows && rows.within(0, table.rows));
  withEncoding(layer.precision, [&](auto encoding) {
    layer.run<decltype(encoding)>({scratch.data}, [&](Matrix sums, int row, bool reversed) {
      gatherRows(sums, table.block(0, reversed * sums.cols, table.rows, sums.cols), {rows.data + row, sums.rows});
    });
  });
  return DONE;
}

}  // namespace

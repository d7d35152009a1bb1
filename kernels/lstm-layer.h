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

  bool fits(int size) const {
    return weights.depth == size && weights.cols == int64_t(4) * size && initialHidden.is(1, size) && initialCell.is(1, size);
  }
};

// Steps begin at row 0, and none has more rows than the one before.
bool areSteps(Indices steps, int rows) {
  if (steps.length < 2 || !isPartition(steps, rows)) return false;
  for (int t = 2; t < steps.length; t++) {
    if (steps[t] - steps[t - 1] > steps[t - 1] - steps[t - 2]) return false;
  }
  return true;
}

struct Layer {
  Matrix workspace, out, scratch;
  Indices steps;
  Recurrence directions[2];
  int size = out.cols / 2;

  bool fits() const {
    if (!workspaceIn(workspace) || size == 0 || out.cols != 2 * size || !areSteps(steps, out.rows)) return false;
    // src/nn/kernels.ts has the same length.
    return directions[0].fits(size) && directions[1].fits(size) && scratch.is(1, int64_t(steps[1] + GATE_ROWS) * (6 * size + 48));
  }

  // `findSums(sums, row)` fills `sums` with the input's share of the gates, from that row of the layer on.
  // Forwards the short sequences drop out at their ends, and backwards they join with their initial state.
  template <class FindSums> void run(bool reversed, FindSums findSums) const {
    const Recurrence& own = directions[reversed];
    const int sequences = steps[1], stepCount = steps.length - 1;
    Scratch rest{scratch.data};
    const Matrix gates = rest.take(greatest(sequences, GATE_ROWS), 4 * size);
    const Matrix hidden = rest.take(sequences, size), cell = rest.take(sequences, size);
    copy(hidden, own.initialHidden.repeated(sequences));
    copy(cell, own.initialCell.repeated(sequences));

    int firstRow = 0, endRow = 0;
    for (int turn = 0; turn < stepCount; turn++) {
      const int t = reversed ? stepCount - 1 - turn : turn, rows = steps[t + 1] - steps[t];
      if (steps[t] < firstRow || steps[t + 1] > endRow) {
        int from = t, to = t + 1;
        if (reversed) while (from > 0 && steps[to] - steps[from - 1] <= gates.rows) from--;
        else while (to < stepCount && steps[to + 1] - steps[from] <= gates.rows) to++;
        firstRow = steps[from], endRow = steps[to];
        findSums(gates.block(0, 0, endRow - firstRow, gates.cols), firstRow);
      }
      const Matrix sums = gates.block(steps[t] - firstRow, 0, rows, gates.cols);
      const Matrix h = hidden.block(0, 0, rows, size), c = cell.block(0, 0, rows, size);
      multiply(workspace, sums, h, false, own.weights, sums);
      lstmCell(h, c, sums, c);
      copy(out.block(steps[t], reversed * size, rows, size), h);
    }
  }
};

Result lstmLayer(Matrix workspace, Matrix out, Matrix scratch, Matrix x, Indices steps,
                 Packed forwardInput, Matrix forwardBias, Packed forward, Matrix forwardHidden, Matrix forwardCell,
                 Packed backwardInput, Matrix backwardBias, Packed backward, Matrix backwardHidden, Matrix backwardCell) {
  const Layer layer{workspace, out, scratch, steps, {{forward, forwardHidden, forwardCell}, {backward, backwardHidden, backwardCell}}};
  REQUIRE(layer.fits() && x.cols > 0 && x.rows == out.rows);
  const Packed inputs[] = {forwardInput, backwardInput};
  const Matrix biases[] = {forwardBias, backwardBias};
  for (int d = 0; d < 2; d++) REQUIRE(inputs[d].depth == x.cols && inputs[d].cols == forward.cols && biases[d].is(1, forward.cols));
  for (int d = 0; d < 2; d++) {
    layer.run(d, [&](Matrix sums, int row) {
      multiply(workspace, sums, x.block(row, 0, sums.rows, x.cols), false, inputs[d], biases[d].repeated(sums.rows));
    });
  }
  return DONE;
}

Result lstmLayerFromSums(Matrix workspace, Matrix out, Matrix scratch, Matrix table, Indices rows, Indices steps,
                         Packed forward, Matrix forwardHidden, Matrix forwardCell,
                         Packed backward, Matrix backwardHidden, Matrix backwardCell) {
  const Layer layer{workspace, out, scratch, steps, {{forward, forwardHidden, forwardCell}, {backward, backwardHidden, backwardCell}}};
  REQUIRE(layer.fits() && table.cols == int64_t(2) * forward.cols && rows.length == out.rows && rows.within(0, table.rows));
  for (int d = 0; d < 2; d++) {
    layer.run(d, [&](Matrix sums, int row) {
      gatherRows(sums, table.block(0, d * sums.cols, table.rows, sums.cols), {rows.data + row, sums.rows});
    });
  }
  return DONE;
}

}  // namespace

// One time step of an LSTM. A row of `gates` holds the input, forget, candidate and output sums, in that order.
#pragma once
#include "arguments.h"

namespace {

// With σ(x) = 1 / (1 + e⁻ˣ) and tanh(x) = (1 − e⁻²ˣ) / (1 + e⁻²ˣ), each of the two equations needs only one division.
Result lstmCell(Matrix hidden, Matrix cell, Matrix gates, Matrix previousCell) {
  REQUIRE(sameShape(hidden, cell, previousCell) && gates.is(cell.rows, int64_t(4) * cell.cols));
  const ptrdiff_t size = cell.cols;
  // A gate is as good as shut at e⁻²⁰, and a product of three such denominators is far from overflowing.
  constexpr float LIMIT = 20;
  // Two short loops keep more exponentials in flight than one long one.
  for (int row = 0; row < cell.rows; row++) {
    const float *sums = gates[row], *previous = previousCell[row];
    float* to = cell[row];
    forEachVector(size, [&](int col, int count) {
      // c = σ(f) · c′ + σ(i) · tanh(g)
      const Floats underInput = 1.0f + exponential(load(sums + col, count), -1, LIMIT);
      const Floats underForget = 1.0f + exponential(load(sums + size + col, count), -1, LIMIT);
      const Floats candidate = exponential(load(sums + 2 * size + col, count), -2, LIMIT);
      const Floats underAdded = multiplyAdd(underInput, candidate, underInput);
      const Floats over = multiplyAdd(load(previous + col, count), underAdded, (1.0f - candidate) * underForget);
      store(to + col, over / (underAdded * underForget), count);
    });
  }
  for (int row = 0; row < cell.rows; row++) {
    const float *sums = gates[row] + 3 * size, *from = cell[row];
    float* to = hidden[row];
    forEachVector(size, [&](int col, int count) {
      // h = σ(o) · tanh(c)
      const Floats underOutput = 1.0f + exponential(load(sums + col, count), -1, LIMIT);
      const Floats state = exponential(load(from + col, count), -2, LIMIT);
      store(to + col, (1.0f - state) / multiplyAdd(underOutput, state, underOutput), count);
    });
  }
  return DONE;
}

Result lstmCellBackward(Matrix gates, Matrix dCell, Matrix dHidden, Matrix previousCell) {
  REQUIRE(sameShape(dCell, dHidden, previousCell) && gates.is(dCell.rows, int64_t(4) * dCell.cols));
  const int size = dCell.cols;
  for (int row = 0; row < dCell.rows; row++) {
    forEachVector(size, [&](int col, int count) {
      float* gate = gates[row] + col;
      Floats i = sigmoid(load(gate, count)), f = sigmoid(load(gate + size, count));
      Floats g = hyperbolicTangent(load(gate + 2 * size, count)), o = sigmoid(load(gate + 3 * size, count));
      Floats previous = load(previousCell[row] + col, count), dh = load(dHidden[row] + col, count);
      Floats squashed = hyperbolicTangent(multiplyAdd(f, previous, i * g));
      Floats dc = multiplyAdd(dh * o, 1.0f - squashed * squashed, load(dCell[row] + col, count));
      store(gate, dc * g * i * (1.0f - i), count);
      store(gate + size, dc * previous * f * (1.0f - f), count);
      store(gate + 2 * size, dc * i * (1.0f - g * g), count);
      store(gate + 3 * size, dh * squashed * o * (1.0f - o), count);
      store(dCell[row] + col, dc * f, count);
    });
  }
  return DONE;
}

}  // namespace

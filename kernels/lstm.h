// One time step of an LSTM. A row of `gates` holds the input, forget, candidate and output parts, in that order.
#pragma once
#include "arguments.h"

namespace {

Result lstmCell(Matrix hidden, Matrix cell, Matrix gates, Matrix previousCell) {
  REQUIRE(sameShape(hidden, cell, previousCell) && gates.is(cell.rows, int64_t(4) * cell.cols));
  const int size = cell.cols;
  for (int row = 0; row < cell.rows; row++) {
    float *input = gates[row], *forget = input + size, *candidate = forget + size, *output = candidate + size;
    // Three short loops keep more exponentials in flight than one long one.
    auto squash = [](float* at, int length, auto function) {
      forEachVector(length, [&](int col, int count) { store(at + col, function(load(at + col, count)), count); });
    };
    squash(input, 2 * size, sigmoid);
    squash(candidate, size, hyperbolicTangent);
    squash(output, size, sigmoid);
    forEachVector(size, [&](int col, int count) {
      // c = f ⊙ c′ + i ⊙ g,  h = o ⊙ tanh(c)
      Floats added = load(input + col, count) * load(candidate + col, count);
      Floats c = multiplyAdd(load(forget + col, count), load(previousCell[row] + col, count), added);
      store(cell[row] + col, c, count);
      store(hidden[row] + col, load(output + col, count) * hyperbolicTangent(c), count);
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
      Floats i = load(gate, count), f = load(gate + size, count);
      Floats g = load(gate + 2 * size, count), o = load(gate + 3 * size, count);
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

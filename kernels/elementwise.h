// Kernels in which each element depends only on the elements in its place.
#pragma once
#include "arguments.h"

namespace {

// out = compute(inputs...), a vector at a time and row after row.
template <class Compute, class... Inputs> INLINE Result mapElements(Matrix out, Compute compute, Inputs... inputs) {
  REQUIRE(sameShape(out, inputs...));
  for (int row = 0; row < out.rows; row++) {
    forEachVector(out.cols, [&](int col, int count) {
      store(out[row] + col, compute(load(inputs[row] + col, count)...), count);
    });
  }
  return DONE;
}

// out = start + compute(inputs...), where `start` may be absent.
template <class Compute, class... Inputs>
INLINE Result mapOnto(Matrix out, Matrix start, Compute compute, Inputs... inputs) {
  if (!start) return mapElements(out, compute, inputs...);
  return mapElements(out, [&](Floats sofar, auto... values) { return sofar + compute(values...); }, start, inputs...);
}

INLINE void copy(Matrix out, Matrix x) {
  mapElements(out, [](Floats value) { return value; }, x);
}

Result fill(Matrix out, float value) {
  return mapElements(out, [=] { return Floats(value); });
}

Result scaleAdd(Matrix out, Matrix x, float factor, Matrix start) {
  return mapOnto(out, start, [=](Floats value) { return value * factor; }, x);
}

Result multiplyElements(Matrix out, Matrix a, Matrix b, Matrix start) {
  return mapOnto(out, start, [](Floats x, Floats y) { return x * y; }, a, b);
}

enum Activation { RELU, SIGMOID, TANH, HARD_TANH };

Result activate(Matrix out, Matrix x, int activation) {
  switch (activation) {
    case RELU: return mapElements(out, [](Floats v) { return greatest<Floats>(0.0f, v); }, x);
    case SIGMOID: return mapElements(out, sigmoid, x);
    case TANH: return mapElements(out, hyperbolicTangent, x);
    case HARD_TANH: return mapElements(out, [](Floats v) { return least<Floats>(1.0f, greatest<Floats>(-1.0f, v)); }, x);
    default: return REFUSED;
  }
}

Result activateBackward(Matrix dx, Matrix y, Matrix dy, int activation) {
  switch (activation) {
    case RELU: return mapOnto(dx, dx, [](Floats v, Floats d) { return v > 0.0f ? d : Floats(0); }, y, dy);
    case SIGMOID: return mapOnto(dx, dx, [](Floats v, Floats d) { return d * v * (1.0f - v); }, y, dy);
    case TANH: return mapOnto(dx, dx, [](Floats v, Floats d) { return d * (1.0f - v * v); }, y, dy);
    case HARD_TANH: return mapOnto(dx, dx, [](Floats v, Floats d) { return v * v < 1.0f ? d : Floats(0); }, y, dy);
    default: return REFUSED;
  }
}

template <class T> INLINE T scramble(T x) {
  x = (x ^ x >> 16) * 0x85ebca6bu;
  x = (x ^ x >> 13) * 0xc2b2ae35u;
  return x ^ x >> 16;
}

Result dropout(Matrix out, Matrix x, float rate, int seed, Indices masks, Matrix start) {
  REQUIRE(sameShape(out, x) && (!start || sameShape(out, start)) && rate >= 0 && rate < 1);
  REQUIRE(masks.length == 0 || masks.length == x.rows);
  const uint32_t threshold = uint32_t(rate * 65536);
  const float kept = 1 / (1 - rate);
  for (int row = 0; row < x.rows; row++) {
    uint32_t key = scramble(scramble(uint32_t(seed)) + uint32_t(masks.length ? masks[row] : row));
    forEachVector(x.cols, [&](int col, int count) {
      Bits draw = scramble(as<Bits>(laneNumbers() + col) + key) >> 16;
      Floats value = draw < threshold ? Floats(0) : load(x[row] + col, count) * kept;
      store(out[row] + col, start ? value + load(start[row] + col, count) : value, count);
    });
  }
  return DONE;
}

Result sumOfSquares(Matrix x) {
  double total = 0;
  for (int row = 0; row < x.rows; row++) {
    Floats sum = 0;
    forEachVector(x.cols, [&](int col, int count) {
      Floats value = load(x[row] + col, count);
      sum = multiplyAdd(value, value, sum);
    });
    total += sumOfLanes(sum);
  }
  return total;
}

Result adam(Matrix value, Matrix gradient, Matrix mean, Matrix variance, float gradientScale, float beta1, float beta2,
            float rate, float epsilon, float shrink) {
  REQUIRE(sameShape(value, gradient, mean, variance));
  for (int row = 0; row < value.rows; row++) {
    forEachVector(value.cols, [&](int col, int count) {
      Floats g = load(gradient[row] + col, count) * gradientScale;
      Floats m = multiplyAdd(load(mean[row] + col, count), beta1, g * (1 - beta1));
      Floats v = multiplyAdd(load(variance[row] + col, count), beta2, g * g * (1 - beta2));
      Floats step = m * reciprocal(__builtin_elementwise_sqrt(v) + epsilon);
      store(value[row] + col, multiplyAdd(step, -rate, load(value[row] + col, count) * shrink), count);
      store(mean[row] + col, m, count);
      store(variance[row] + col, v, count);
      store(gradient[row] + col, 0.0f, count);
    });
  }
  return DONE;
}

}  // namespace

// The kernels that a transformer needs beside its products.
#pragma once
#include "rows.h"

namespace {

// The standard normal distribution at x.
struct Normal {
  Floats density, below;

  // The tail is formula 7.1.26 of Abramowitz & Stegun (1964): absolute error about 1e-7.
  INLINE Normal(Floats x) {
    Floats bell = exponential(x * x, -0.5f);
    Floats t = reciprocal(multiplyAdd(__builtin_elementwise_abs(x), 0.3275911f * 0.70710678f, 1.0f));
    Floats series = multiplyAdd(multiplyAdd(t, 1.061405429f, -1.453152027f), t, 1.421413741f);
    series = multiplyAdd(multiplyAdd(series, t, -0.284496736f), t, 0.254829592f);
    Floats tail = series * t * bell * 0.5f;
    density = bell * 0.39894228f;
    below = x < 0.0f ? tail : 1.0f - tail;
  }
};

Result gelu(Matrix out, Matrix x) {
  return mapElements(out, [](Floats v) { return v * Normal(v).below; }, x);
}

Result geluBackward(Matrix dx, Matrix x, Matrix dy) {
  auto gradient = [](Floats v, Floats d) {
    Normal normal(v);
    return d * multiplyAdd(v, normal.density, normal.below);
  };
  return mapOnto(dx, dx, gradient, x, dy);
}

// Σ term(inputs...) over the elements of single rows.
template <class Term, class... Others> INLINE float sumOver(Term term, Matrix first, Others... others) {
  Floats sum = 0;
  forEachVector(first.cols, [&](int col, int count) {
    Floats value = term(load(first.data + col, count), load(others.data + col, count)...);
    sum += laneNumbers() < count ? value : Floats(0);
  });
  return sumOfLanes(sum);
}

// Takes the elements of a row to mean 0 and variance 1.
struct Standardizer {
  float mean, factor;

  INLINE Standardizer(Matrix row, float epsilon) {
    mean = sumOver([](Floats v) { return v; }, row) / row.cols;
    float variance = sumOver([&](Floats v) { return (v - mean) * (v - mean); }, row) / row.cols;
    factor = 1 / __builtin_sqrtf(variance + epsilon);
  }
  INLINE Floats operator()(Floats v) const { return (v - mean) * factor; }
};

Result layerNorm(Matrix out, Matrix x, Matrix gain, Matrix bias, float epsilon) {
  REQUIRE(sameShape(out, x) && gain.is(1, x.cols) && sameShape(gain, bias));
  for (int row = 0; row < x.rows; row++) {
    const Standardizer standard(rowOf(x, row), epsilon);
    auto normalize = [=](Floats v, Floats g, Floats b) { return multiplyAdd(standard(v), g, b); };
    mapElements(rowOf(out, row), normalize, rowOf(x, row), gain, bias);
  }
  return DONE;
}

Result layerNormBackward(Matrix dx, Matrix dGain, Matrix dBias, Matrix x, Matrix gain, Matrix dy, float epsilon) {
  REQUIRE(sameShape(x, dx, dy) && gain.is(1, x.cols) && sameShape(gain, dGain, dBias));
  for (int row = 0; row < x.rows; row++) {
    const Matrix input = rowOf(x, row), given = rowOf(dy, row);
    const Standardizer standard(input, epsilon);
    // With z the standard row and u = gain ⊙ dy:  dx = (u − mean(u) − z · mean(u ⊙ z)) / σ
    const float shift = sumOver([](Floats g, Floats d) { return g * d; }, gain, given) / x.cols;
    const float slope = sumOver([=](Floats g, Floats d, Floats v) { return g * d * standard(v); }, gain, given, input) / x.cols;
    auto byInput = [=](Floats g, Floats d, Floats v) { return (g * d - shift - standard(v) * slope) * standard.factor; };
    mapOnto(rowOf(dx, row), rowOf(dx, row), byInput, gain, given, input);
    mapOnto(dGain, dGain, [=](Floats d, Floats v) { return d * standard(v); }, given, input);
    mapOnto(dBias, dBias, [](Floats d) { return d; }, given);
  }
  return DONE;
}

}  // namespace

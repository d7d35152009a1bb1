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

Result softmaxBackward(Matrix out, Matrix y, Matrix dy) {
  REQUIRE(sameShape(out, y, dy));
  for (int row = 0; row < y.rows; row++) {
    const float expected = sumOver([](Floats p, Floats d) { return p * d; }, rowOf(y, row), rowOf(dy, row));
    mapElements(rowOf(out, row), [=](Floats p, Floats d) { return p * (d - expected); }, rowOf(y, row), rowOf(dy, row));
  }
  return DONE;
}

constexpr int HADAMARD_SIZE = 128;

// The butterflies between lanes that are Span or more apart: (a, b) becomes (a + b, a − b).
template <int Span = 1, int... I> INLINE Floats butterflies(Floats v, Sequence<int, I...> lanes) {
  if constexpr (Span == LANES) return v;
  else return butterflies<2 * Span>(multiplyAdd(v, Floats{(I & Span ? -1.0f : 1.0f)...}, partners<Span>(v)), lanes);
}

Result hadamard(Matrix out, Matrix x) {
  REQUIRE(sameShape(out, x) && x.cols % HADAMARD_SIZE == 0);
  constexpr int VECTORS = HADAMARD_SIZE / LANES;
  const Bits magnitude = as<Bits>(Floats(1 / __builtin_sqrtf(HADAMARD_SIZE)));
  Floats signs[VECTORS], block[VECTORS];
  for (int i = 0; i < VECTORS; i++) {
    signs[i] = as<Floats>(magnitude | (scramble(as<Bits>(laneNumbers() + i * LANES)) & 0x80000000u));
  }
  for (int row = 0; row < x.rows; row++) {
    for (int col = 0; col < x.cols; col += HADAMARD_SIZE) {
      UNROLL for (int i = 0; i < VECTORS; i++) block[i] = butterflies(load(x[row] + col + i * LANES) * signs[i], EachLane{});
      UNROLL for (int span = 1; span < VECTORS; span *= 2) {
        UNROLL for (int i = 0; i < VECTORS; i++) {
          if (i & span) continue;
          const Floats a = block[i], b = block[i + span];
          block[i] = a + b;
          block[i + span] = a - b;
        }
      }
      UNROLL for (int i = 0; i < VECTORS; i++) store(out[row] + col + i * LANES, block[i]);
    }
  }
  return DONE;
}

}  // namespace

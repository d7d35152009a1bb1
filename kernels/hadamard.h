// A rotation that spreads the outliers of a row, so that rounding it to int8 loses less (Ashkboos et al. 2024).
#pragma once
#include "elementwise.h"

namespace {

// Each section of HADAMARD_SIZE columns is rotated, and then the sections are mixed, MIXED_SECTIONS at a time.
constexpr int HADAMARD_SIZE = 128, MIXED_SECTIONS = 6;

// The butterflies between lanes that are Span or more apart: (a, b) becomes (a + b, a − b).
template <int Span = 1, int... I> INLINE Floats butterflies(Floats v, Sequence<int, I...> lanes) {
  if constexpr (Span == LANES) return v;
  else return butterflies<2 * Span>(multiplyAdd(v, Floats{(I & Span ? -1.0f : 1.0f)...}, partners<Span>(v)), lanes);
}

// No Hadamard matrix has order 3 or 5, so an odd number of sections is mixed by the reflection I − 2 / n instead.
// `Stride` is the distance between the vectors that are mixed.
template <int Count, int Stride = 1> INLINE void mix(Floats* v) {
  if constexpr (Count % 2 == 0) {
    mix<Count / 2, 2 * Stride>(v), mix<Count / 2, 2 * Stride>(v + Stride);
    UNROLL for (int i = 0; i < Count * Stride; i += 2 * Stride) {
      const Floats a = v[i] * 0.70710678f, b = v[i + Stride];
      v[i] = multiplyAdd(b, 0.70710678f, a), v[i + Stride] = multiplyAdd(b, -0.70710678f, a);
    }
  } else if constexpr (Count > 1) {
    Floats sum = v[0];
    UNROLL for (int i = 1; i < Count; i++) sum += v[i * Stride];
    UNROLL for (int i = 0; i < Count; i++) v[i * Stride] = multiplyAdd(sum, -2.0f / Count, v[i * Stride]);
  }
}

// Mixes the elements that have the same place in each of the given number of sections.
template <int Sections = MIXED_SECTIONS> INLINE void mixSections(float* at, int sections) {
  if constexpr (Sections > 1) {
    if (sections < Sections) return mixSections<Sections - 1>(at, sections);
    for (int col = 0; col < HADAMARD_SIZE; col += LANES) {
      Floats v[Sections];
      UNROLL for (int i = 0; i < Sections; i++) v[i] = load(at + i * HADAMARD_SIZE + col);
      mix<Sections>(v);
      UNROLL for (int i = 0; i < Sections; i++) store(at + i * HADAMARD_SIZE + col, v[i]);
    }
  }
}

NOINLINE Result hadamard(Matrix out, Matrix x) {
  REQUIRE(sameShape(out, x) && x.cols % HADAMARD_SIZE == 0);
  constexpr int VECTORS = HADAMARD_SIZE / LANES;
  const Bits magnitude = as<Bits>(Floats(1 / __builtin_sqrtf(HADAMARD_SIZE)));
  Floats signs[VECTORS], block[VECTORS];
  for (int i = 0; i < VECTORS; i++) {
    signs[i] = as<Floats>(magnitude | (scramble(as<Bits>(laneNumbers() + i * LANES)) & 0x80000000u));
  }
  for (int row = 0; row < x.rows; row++) {
    for (int col = 0; col < x.cols; col += HADAMARD_SIZE) {
      UNROLL for (int i = 0; i < HADAMARD_SIZE; i += 16) __builtin_prefetch(x[row + 2] + col + i, 0, 2);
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
    for (int col = 0; col < x.cols; col += MIXED_SECTIONS * HADAMARD_SIZE) mixSections(out[row] + col, (x.cols - col) / HADAMARD_SIZE);
  }
  return DONE;
}

}  // namespace

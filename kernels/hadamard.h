// A rotation that spreads the outliers of a row, so that rounding it to int8 loses less (Ashkboos et al. 2024).
#pragma once
#include "elementwise.h"

namespace {

constexpr int HADAMARD_SIZE = 128;

// The butterflies between lanes that are Span or more apart: (a, b) becomes (a + b, a − b).
template <int Span = 1, int... I> INLINE Floats butterflies(Floats v, Sequence<int, I...> lanes) {
  if constexpr (Span == LANES) return v;
  else return butterflies<2 * Span>(multiplyAdd(v, Floats{(I & Span ? -1.0f : 1.0f)...}, partners<Span>(v)), lanes);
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
  }
  return DONE;
}

}  // namespace

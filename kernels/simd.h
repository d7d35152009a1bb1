// One vector vocabulary for every instruction set. The compiler's target flags choose the width.
#pragma once
#include <stddef.h>
#include <stdint.h>

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#else
#include <wasm_simd128.h>
#endif

#define INLINE inline __attribute__((always_inline))
#define NOINLINE __attribute__((noinline))
#define UNROLL _Pragma("clang loop unroll(full)")

namespace {

// A product tile is TILE_ROWS × TILE_VECTORS accumulators: as many as leave registers for the operands.
#if defined(__AVX512F__)
constexpr int LANES = 16, TILE_ROWS = 6, TILE_VECTORS = 4;
#elif defined(__AVX2__)
constexpr int LANES = 8, TILE_ROWS = 6, TILE_VECTORS = 2;
#elif defined(__aarch64__)
constexpr int LANES = 4, TILE_ROWS = 6, TILE_VECTORS = 4;
#else
constexpr int LANES = 4, TILE_ROWS = 2, TILE_VECTORS = 4;
#endif

// A WebAssembly engine allocates registers afresh, and spills sums if a tile is inlined.
#if defined(__wasm__)
#define TILE_FUNCTION NOINLINE
constexpr bool CAN_PREFETCH = false;
#else
#define TILE_FUNCTION
constexpr bool CAN_PREFETCH = true;
#endif

template <class Element> using Vector = Element __attribute__((ext_vector_type(LANES)));
using Floats = Vector<float>;
using Bits = Vector<uint32_t>;
using Ints = Vector<int32_t>;

template <class To, class From> INLINE To as(From value) { return __builtin_bit_cast(To, value); }
template <class T> INLINE T least(T a, T b) { return a < b ? a : b; }
template <class T> INLINE T greatest(T a, T b) { return a > b ? a : b; }
INLINE constexpr int64_t ceilDivide(int64_t a, int64_t b) { return (a + b - 1) / b; }

template <class, int... I> struct Sequence {};
using EachLane = __make_integer_seq<Sequence, int, LANES>;

template <int... I> INLINE Ints laneNumbers(Sequence<int, I...>) { return Ints{I...}; }
INLINE Ints laneNumbers() { return laneNumbers(EachLane{}); }

INLINE Floats load(const float* from) {
  Floats value;
  __builtin_memcpy(&value, from, sizeof value);
  return value;
}

INLINE void store(float* to, Floats value) { __builtin_memcpy(to, &value, sizeof value); }

// Loads the first `count` lanes, then zeros. Memory past them is not touched.
INLINE Floats load(const float* from, int count) {
  if (count >= LANES) return load(from);
#if defined(__AVX512F__)
  return _mm512_maskz_loadu_ps((1u << count) - 1, from);
#elif defined(__AVX2__)
  return _mm256_maskload_ps(from, as<__m256i>(laneNumbers() < count));
#else
  return Floats{from[0], count > 1 ? from[1] : 0, count > 2 ? from[2] : 0, 0};
#endif
}

INLINE void store(float* to, Floats value, int count) {
  if (count >= LANES) return store(to, value);
#if defined(__AVX512F__)
  _mm512_mask_storeu_ps(to, (1u << count) - 1, value);
#elif defined(__AVX2__)
  _mm256_maskstore_ps(to, as<__m256i>(laneNumbers() < count), value);
#else
  to[0] = value[0];
  if (count > 1) to[1] = value[1];
  if (count > 2) to[2] = value[2];
#endif
}

// Calls visit(start, count) over 0..length, so that whole vectors compile without the test for a tail.
template <class Visit> INLINE void forEachVector(int length, Visit visit) {
  int start = 0;
  for (; start + LANES <= length; start += LANES) [[clang::always_inline]] visit(start, LANES);
  if (start < length) [[clang::always_inline]] visit(start, length - start);
}

// Returns a · b + c.
INLINE Floats multiplyAdd(Floats a, Floats b, Floats c) {
#if defined(__wasm__)
  return a * b + c;
#else
  return __builtin_elementwise_fma(a, b, c);
#endif
}

// Exchanges the lanes that are Span apart, where Span is a power of two.
template <int Span, class V, int... I> INLINE V partners(V v, Sequence<int, I...>) {
  return as<V>(__builtin_shufflevector(as<Floats>(v), as<Floats>(v), (I ^ Span)...));
}
template <int Span, class V> INLINE V partners(V v) { return partners<Span>(v, EachLane{}); }

template <int By = LANES / 2, class Join> INLINE float reduce(Floats v, Join join) {
  if constexpr (By == 0) return v[0];
  else return reduce<By / 2>(join(v, partners<By>(v)), join);
}

INLINE float sumOfLanes(Floats v) { return reduce(v, [](Floats a, Floats b) { return a + b; }); }
INLINE float maxOfLanes(Floats v) { return reduce(v, greatest<Floats>); }

// Lane i of the result is reduce(vectors[i], join), to the bit. The vectors are overwritten.
template <int Span = LANES / 2, class Join> INLINE Floats reduceEach(Floats (&vectors)[LANES], Join join) {
  if constexpr (Span == 0) return vectors[0];
  else {
    const Ints isUpper = (laneNumbers() & Span) != 0;
    UNROLL for (int i = 0; i < Span; i++) {
      const Floats a = vectors[i], b = vectors[i + Span];
      vectors[i] = join(isUpper ? b : a, partners<Span>(isUpper ? a : b));
    }
    return reduceEach<Span / 2>(vectors, join);
  }
}

INLINE Floats sumsOfLanes(Floats (&vectors)[LANES]) { return reduceEach(vectors, [](Floats a, Floats b) { return a + b; }); }

// Interleaves the lower (Half = 0) or upper halves of a and b.
template <int Half, int... I> INLINE Floats zip(Floats a, Floats b, Sequence<int, I...>) {
  return __builtin_shufflevector(a, b, (Half * LANES / 2 + I / 2 + I % 2 * LANES)...);
}

// log₂(LANES) perfect shuffles transpose a square.
INLINE void transposeSquare(Floats (&rows)[LANES]) {
  UNROLL for (int round = 1; round < LANES; round *= 2) {
    Floats zipped[LANES];
    UNROLL for (int i = 0; i < LANES / 2; i++) {
      zipped[2 * i] = zip<0>(rows[i], rows[i + LANES / 2], EachLane{});
      zipped[2 * i + 1] = zip<1>(rows[i], rows[i + LANES / 2], EachLane{});
    }
    UNROLL for (int i = 0; i < LANES; i++) rows[i] = zipped[i];
  }
}

// Adding 1.5 · 2²³ rounds a float to an integer, and leaves that integer in its low bits.
constexpr float ROUNDER = 12582912.0f;

// Returns e^(factor · x), with the exponent held within ±limit. It is 2ⁿ · 2ʳ for a whole n and |r| ≤ ½, and a minimax
// polynomial gives 2ʳ with a relative error of about 2e-7.
INLINE Floats exponential(Floats x, float factor = 1, float limit = 80) {
  const float toBinary = factor * 1.44269504f, reach = limit / __builtin_fabsf(factor);
  x = least<Floats>(reach, greatest<Floats>(-reach, x));
  const Floats shifted = multiplyAdd(x, toBinary, ROUNDER), r = multiplyAdd(x, toBinary, ROUNDER - shifted);
  Floats series = multiplyAdd(r, 0.00132647272f, 0.00967151281f);
  series = multiplyAdd(series, r, 0.0555073374f);
  series = multiplyAdd(series, r, 0.240222421f);
  series = multiplyAdd(multiplyAdd(series, r, 0.693146978f), r, 1.0f);
  return as<Floats>(as<Bits>(series) + (as<Bits>(shifted) << 23));
}

INLINE Floats reciprocal(Floats x) {
#if defined(__AVX512F__)
  // One Newton step takes the 14-bit estimate to full precision, several times faster than a division.
  Floats estimate = _mm512_rcp14_ps(x);
  return multiplyAdd(estimate, multiplyAdd(-x, estimate, 1.0f), estimate);
#else
  return 1.0f / x;
#endif
}

INLINE Floats sigmoid(Floats x) { return reciprocal(1.0f + exponential(x, -1)); }
INLINE Floats hyperbolicTangent(Floats x) { return multiplyAdd(reciprocal(1.0f + exponential(x, -2)), 2.0f, -1.0f); }

}  // namespace

// The number formats of a product. Each fills a 32-bit lane with GROUP consecutive terms of a dot product,
// so that one tile kernel serves them all.
#pragma once
#include "simd.h"

namespace {

enum Precision { FP32, BF16, INT16, INT8 };

// Returns sum + a₀b₀ + a₁b₁ in each lane of two int16.
INLINE Ints dotPairs(Ints sum, Ints a, Ints b) {
#if defined(__AVX512VNNI__)
  // As an intrinsic, LLVM splits this instruction in two wherever it guesses that the sum's latency matters.
  asm("vpdpwssd %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b));
  return sum;
#elif defined(__AVX512F__)
  return sum + as<Ints>(_mm512_madd_epi16(as<__m512i>(a), as<__m512i>(b)));
#elif defined(__AVX2__)
  return sum + as<Ints>(_mm256_madd_epi16(as<__m256i>(a), as<__m256i>(b)));
#elif defined(__aarch64__)
  int16x8_t x = as<int16x8_t>(a), y = as<int16x8_t>(b);
  return sum + as<Ints>(vpaddq_s32(vmull_s16(vget_low_s16(x), vget_low_s16(y)), vmull_high_s16(x, y)));
#else
  return sum + as<Ints>(wasm_i32x4_dot_i16x8(as<v128_t>(a), as<v128_t>(b)));
#endif
}

// Each 32-bit lane is also two halves of 16 bits, whose sums wrap around.
using Halves = uint16_t __attribute__((ext_vector_type(2 * LANES)));

#if defined(__x86_64__)
// Returns u₀s₀ + u₁s₁ in each half, for two unsigned bytes u and two signed bytes s.
INLINE Halves dotBytePairs(Floats u, Floats s) {
#if defined(__AVX512F__)
  return as<Halves>(_mm512_maddubs_epi16(as<__m512i>(u), as<__m512i>(s)));
#else
  return as<Halves>(_mm256_maddubs_epi16(as<__m256i>(u), as<__m256i>(s)));
#endif
}

// Adds both halves of each lane, as signed numbers, to that lane of the sum.
INLINE Ints addHalves(Ints sum, Halves halves) { return dotPairs(sum, as<Ints>(halves), 0x10001); }
#endif

// What sets an encoding apart, with the values that most have.
struct Traits {
  // Whether each vector of a dot product has a scale, and whether a left one also has a zero point.
  static constexpr bool SCALED = false, SHIFTED = false;
  // Whether the sums are taken in 16 bits, as runs.h describes.
  static constexpr bool IN_RUNS = false;
  // x86 multiplies an unsigned byte by a signed one, so there one operand's codes are stored with an offset.
  static constexpr float LEFT_OFFSET = 0, RIGHT_OFFSET = 0;
};

struct Fp32 : Traits {
  using Sum = Floats;
  using Code = uint32_t;
  static INLINE Bits encode(Floats x, Floats, Floats) { return as<Bits>(x); }
  static INLINE Sum dot(Sum sum, Floats a, Floats b) { return multiplyAdd(a, b, sum); }
};

struct Bf16 : Traits {
  using Sum = Floats;
  using Code = uint16_t;
  // The code is the upper half of the float, rounded to nearest even.
  static INLINE Bits encode(Floats x, Floats, Floats) {
    Bits bits = as<Bits>(x);
    return (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
  }
  static INLINE Sum dot(Sum sum, Floats a, Floats b) {
#if defined(__AVX512BF16__)
    return _mm512_dpbf16_ps(sum, as<__m512bh>(a), as<__m512bh>(b));
#else
    Bits x = as<Bits>(a), y = as<Bits>(b);
    sum = multiplyAdd(as<Floats>(x & 0xffff0000), as<Floats>(y & 0xffff0000), sum);
    return multiplyAdd(as<Floats>(x << 16), as<Floats>(y << 16), sum);
#endif
  }
};

enum Side { LEFT, RIGHT };

// The code c stands for the number scale · (c + shift), where the shift is a whole number.
struct Grid {
  Floats scale, shift;
};

// An encoding gathers this measure of a vector to choose its grid. Zeros leave a measure as it is.
struct Measure {
  Floats low = 0, high = 0;
};

INLINE Floats inverse(Floats scale) { return scale == 0.0f ? Floats(0) : 1.0f / scale; }

// The codes are integers, on a grid for each vector of the dot product.
struct Scaled : Traits {
  using Sum = Ints;
  using Code = uint16_t;
  static constexpr bool SCALED = true;
  static INLINE Bits encode(Floats x, Floats inverseScale, Floats shift) {
    return as<Bits>(multiplyAdd(x, inverseScale, ROUNDER - shift));
  }
  static INLINE Sum dot(Sum sum, Floats a, Floats b) { return dotPairs(sum, as<Ints>(a), as<Ints>(b)); }
};

// Both vectors get length 32,000, so by Cauchy-Schwarz no sum overflows 32 bits, however many terms it has.
struct Int16 : Scaled {
  static INLINE Measure include(Measure sofar, Floats x) { return {.high = multiplyAdd(x, x, sofar.high)}; }
  static INLINE Floats joinHighs(Floats a, Floats b) { return a + b; }
  // Squares this small have lost terms to underflow, so the vector counts as zero.
  static INLINE Grid grid(Measure squares, Side) {
    return {squares.high < 1e-30f ? Floats(0) : __builtin_elementwise_sqrt(squares.high) / 32000.0f, 0};
  }
};

// A right vector has codes within ±127, as the weights in a model file have. A left vector has 7 bits: its range, with
// zero taken in, is cut into 126 steps and shifted to lie within ±64. Then x86 can multiply bytes without saturating.
// Where no instruction multiplies bytes, the same numbers travel as int16, and need no shift.
struct Int8 : Scaled {
#if defined(__x86_64__) || defined(__ARM_FEATURE_DOTPROD)
  using Code = uint8_t;
  static constexpr bool SHIFTED = true;
#endif
#if defined(__AVX512VNNI__)
  static constexpr float LEFT_OFFSET = 64;
  static INLINE Sum dot(Sum sum, Floats a, Floats b) {
    // The instruction reads a as unsigned and b as signed.
    asm("vpdpbusd %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b));
    return sum;
  }
#elif defined(__x86_64__)
  static constexpr float RIGHT_OFFSET = 128;
  static constexpr bool IN_RUNS = true;
  static INLINE Sum dot(Sum sum, Floats a, Floats b) { return addHalves(sum, dotBytePairs(b, a)); }
#elif defined(__ARM_FEATURE_DOTPROD)
  static INLINE Sum dot(Sum sum, Floats a, Floats b) {
    return as<Ints>(vdotq_s32(as<int32x4_t>(sum), as<int8x16_t>(a), as<int8x16_t>(b)));
  }
#endif

  static INLINE Measure include(Measure sofar, Floats x) { return {least(x, sofar.low), greatest(x, sofar.high)}; }
  static INLINE Floats joinHighs(Floats a, Floats b) { return greatest(a, b); }
  static INLINE Grid grid(Measure range, Side side) {
    const Floats span = side == LEFT ? range.high - range.low : greatest(range.high, -range.low);
    const Floats scale = span < 1e-30f ? Floats(0) : span / (side == LEFT ? 126.0f : 127.0f);
    if (side == RIGHT || !SHIFTED) return {scale, -RIGHT_OFFSET};
    const Floats middle = (range.low + range.high) * 0.5f * inverse(scale);
    return {scale, middle + ROUNDER - ROUNDER - LEFT_OFFSET};
  }
};

template <class Encoding> constexpr int GROUP = 4 / sizeof(typename Encoding::Code);

template <class Use> INLINE auto withEncoding(int precision, Use use) {
  switch (precision) {
    case BF16: return use(Bf16{});
    case INT16: return use(Int16{});
    case INT8: return use(Int8{});
    default: return use(Fp32{});
  }
}

}  // namespace

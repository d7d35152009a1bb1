// The number formats of a product. Each fills a 32-bit lane with GROUP consecutive terms of a dot product,
// so that one tile kernel serves them all.
#pragma once
#include "simd.h"

namespace {

enum Precision { FP32, BF16, INT16, INT8 };

// sum + a₀b₀ + a₁b₁ in each lane of two int16.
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

struct Unscaled {
  using Sum = Floats;
  static constexpr bool SCALED = false;
  static constexpr int RIGHT_OFFSET = 0;
};

struct Fp32 : Unscaled {
  using Code = uint32_t;
  static INLINE Bits encode(Floats x, Floats, float) { return as<Bits>(x); }
  static INLINE Sum dot(Sum sum, Floats a, Floats b) { return multiplyAdd(a, b, sum); }
};

struct Bf16 : Unscaled {
  using Code = uint16_t;
  // The upper half of the float, rounded to nearest even.
  static INLINE Bits encode(Floats x, Floats, float) {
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

// Integers with one scale for each vector of the dot product. The scale comes from a measure of that vector.
struct Scaled {
  using Sum = Ints;
  using Code = uint16_t;
  static constexpr bool SCALED = true;
  static constexpr int RIGHT_OFFSET = 0;
  static INLINE Bits encode(Floats x, Floats inverseScale, float offset) {
    return as<Bits>(multiplyAdd(x, inverseScale, ROUNDER + offset));
  }
  static INLINE Sum dot(Sum sum, Floats a, Floats b) { return dotPairs(sum, as<Ints>(a), as<Ints>(b)); }
};

// Both vectors get length 32,000, so by Cauchy-Schwarz no sum overflows 32 bits, however many terms it has.
struct Int16 : Scaled {
  static INLINE Floats measure(Floats sofar, Floats x) { return multiplyAdd(x, x, sofar); }
  static INLINE Floats join(Floats a, Floats b) { return a + b; }
  // Squares this small have lost terms to underflow; the vector counts as zero.
  static INLINE Floats scale(Floats squares) {
    return squares < 1e-30f ? Floats(0) : __builtin_elementwise_sqrt(squares) / 32000.0f;
  }
};

// Where the CPU has no 8-bit dot product, the same codes travel as int16.
struct Int8 : Scaled {
  static INLINE Floats measure(Floats sofar, Floats x) { return greatest(__builtin_elementwise_abs(x), sofar); }
  static INLINE Floats join(Floats a, Floats b) { return greatest(a, b); }
  static INLINE Floats scale(Floats largest) { return largest < 1e-30f ? Floats(0) : largest / 127.0f; }
#if defined(__AVX512VNNI__)
  // VNNI wants one operand unsigned. The right one is stored + 128, and the tile takes 128 · Σa off again.
  using Code = uint8_t;
  static constexpr int RIGHT_OFFSET = 128;
  static INLINE Sum dot(Sum sum, Floats a, Floats b) {
    asm("vpdpbusd %2, %1, %0" : "+v"(sum) : "v"(b), "v"(a));
    return sum;
  }
#elif defined(__ARM_FEATURE_DOTPROD)
  using Code = uint8_t;
  static INLINE Sum dot(Sum sum, Floats a, Floats b) {
    return as<Ints>(vdotq_s32(as<int32x4_t>(sum), as<int8x16_t>(a), as<int8x16_t>(b)));
  }
#endif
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

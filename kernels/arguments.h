// Turns a Call into typed arguments, each checked against its buffer. Kernels check how the shapes relate.
#pragma once
#include "call.h"
#include "simd.h"

#define REQUIRE(condition) \
  if (!(condition)) return REFUSED

namespace {

// Row r starts at data + r · stride. A stride of 0 repeats one row; an absent matrix has no data.
struct Matrix {
  float* data;
  int rows, cols;
  ptrdiff_t stride;

  INLINE float* operator[](int row) const { return data + row * stride; }
  INLINE explicit operator bool() const { return data != nullptr; }
  INLINE bool is(int64_t height, int64_t width) const { return rows == height && cols == width; }
  INLINE Matrix block(int row, int col, int height, int width) const {
    return {(*this)[row] + col, height, width, stride};
  }
  INLINE Matrix repeated(int height) const { return {data, height, cols, 0}; }
};

template <class... Others> INLINE bool sameShape(Matrix first, Others... others) {
  return (others.is(first.rows, first.cols) && ...);
}

// Hands out the parts of a kernel's scratch memory. Each row of a part begins a cache line if the whole does.
struct Scratch {
  float* next;

  Matrix take(int rows, int cols) {
    const Matrix part{next, rows, cols, (cols + 15) & -16};
    next += rows * part.stride;
    return part;
  }
};

struct Indices {
  const int32_t* data;
  int length;

  INLINE int operator[](int index) const { return data[index]; }
  bool within(int lowest, int end) const {
    for (int i = 0; i < length; i++) {
      if (data[i] < lowest || data[i] >= end) return false;
    }
    return true;
  }
};

struct Reader {
  const Call& call;
  int index = -1;
  bool valid = true;

  void advance() { index++; }
  double number(int field) const { return call.fields[index][field]; }

  int size(int field) {
    double value = number(field);
    if (value >= 0 && value <= INT32_MAX - 4096 && value == int(value)) return int(value);
    valid = false;
    return 0;
  }

  // The start of `extent` elements at the argument's offset, which is its first field.
  float* claim(int64_t extent) {
    const Buffer& buffer = call.buffers[index];
    int64_t offset = size(0);
    if (extent == 0) return nullptr;
    valid = valid && offset + extent <= buffer.length;
    return reinterpret_cast<float*>(buffer.address + uintptr_t(offset) * 4);
  }
};

INLINE void read(Reader& reader, float& value) { value = float(reader.number(0)); }
INLINE void read(Reader& reader, int& value) { value = reader.size(0); }
INLINE void read(Reader& reader, bool& value) { value = reader.number(0) != 0; }

void read(Reader& reader, Matrix& matrix) {
  int rows = reader.size(1), cols = reader.size(2), stride = reader.size(3);
  int64_t extent = rows == 0 || cols == 0 ? 0 : int64_t(rows - 1) * stride + cols;
  matrix = {reader.claim(extent), rows, cols, stride};
}

void read(Reader& reader, Indices& indices) {
  int length = reader.size(1);
  indices = {reinterpret_cast<const int32_t*>(reader.claim(length)), length};
}

template <class T> INLINE T next(Reader& reader) {
  T value;
  reader.advance();
  read(reader, value);
  return value;
}

template <class... Arguments> INLINE Result invoke(Result (*kernel)(Arguments...), const Call& call) {
  static_assert(sizeof...(Arguments) <= MAX_ARGUMENTS);
  // Braces fix the order in which the arguments are read.
  struct Invocation {
    Result result;
    INLINE Invocation(Result (*kernel)(Arguments...), const Reader& reader, Arguments... arguments)
        : result(reader.valid ? kernel(arguments...) : REFUSED) {}
  };
  Reader reader{call};
  return Invocation{kernel, reader, next<Arguments>(reader)...}.result;
}

template <auto kernel> Result run(const Call& call) {
#if defined(__x86_64__)
  // Subnormal numbers, which fading gradients produce, cost a hundredfold: flush them for the length of the call.
  unsigned mode = _mm_getcsr();
  _mm_setcsr(mode | 0x8040);
  Result result = invoke(kernel, call);
  _mm_setcsr(mode);
  return result;
#else
  return invoke(kernel, call);
#endif
}

}  // namespace

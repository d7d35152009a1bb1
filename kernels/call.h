// How a call crosses from JavaScript. src/nn/compiled-kernels.ts writes the other side.
#pragma once
#include <stddef.h>
#include <stdint.h>

constexpr int MAX_ARGUMENTS = 15;

// The memory that an argument may touch, in 4-byte elements.
struct Buffer {
  uintptr_t address;
  int64_t length;
};

// An argument is four numbers, and the buffer of the same index. A scalar uses only the first number.
struct Call {
  const double (*fields)[4];
  Buffer buffers[MAX_ARGUMENTS];
};

// A kernel gives a result that is never negative, or refuses before it touches memory.
using Result = double;
constexpr Result DONE = 0, REFUSED = -1;

struct Kernel {
  const char* name;
  Result (*run)(const Call&);
};

// Every kernel, compiled once for each instruction set. src/nn/kernels.ts says what each one computes.
#include "blocks.h"
#include "elementwise.h"
#include "lstm.h"
#include "multiply.h"
#include "rows.h"
#include "triples.h"

#define EACH_KERNEL(X) \
  X(packedLength) X(pack) X(multiply) \
  X(fill) X(scale) X(multiplyElements) X(activate) X(activateBackward) X(dropout) X(sumOfSquares) X(adam) \
  X(transpose) X(gatherRows) X(scatterRows) X(maxPool) X(maxPoolBackward) X(softmax) \
  X(blockDots) X(addBlockSums) X(outerProducts) \
  X(lstmCell) X(lstmCellBackward) \
  X(tripleScores) X(tripleScoresBackward)

#if defined(__wasm__)

// The whole memory is every argument's buffer.
static Call callAt(const double (*fields)[4]) {
  Call call;
  call.fields = fields;
  for (Buffer& buffer : call.buffers) buffer = {0, int64_t(__builtin_wasm_memory_size(0)) * (65536 / 4)};
  return call;
}

#define EXPORT(name) \
  __attribute__((export_name(#name))) Result export_##name(const double(*fields)[4]) { return run<name>(callAt(fields)); }
EACH_KERNEL(EXPORT)

#else

// The build names the table after the instruction set.
#define ENTRY(name) {#name, run<name>},
extern const Kernel KERNEL_TABLE[] = {EACH_KERNEL(ENTRY){nullptr, nullptr}};

#endif

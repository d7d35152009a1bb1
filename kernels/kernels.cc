// Every kernel, compiled once for each instruction set. src/nn/kernels.ts says what each one computes.
#include "attention.h"
#include "blocks.h"
#include "elementwise.h"
#include "hadamard.h"
#include "lstm-layer.h"
#include "lstm.h"
#include "multiply.h"
#include "pairs.h"
#include "rows.h"
#include "transformer.h"
#include "triples.h"

// T marks the kernels that only training calls.
#define EACH_KERNEL(X, T) \
  X(packedLength) X(pack) X(multiply) X(multiplyRotated) \
  X(fill) X(scaleAdd) X(multiplyElements) X(activate) T(activateBackward) T(dropout) T(sumOfSquares) T(adam) \
  X(transpose) X(gatherRows) X(scatterRows) X(maxPool) T(maxPoolBackward) X(softmax) X(bestColumns) \
  X(poolPairs) T(poolPairsBackward) \
  X(blockDots) X(addBlockSums) X(outerProducts) \
  X(lstmCell) T(lstmCellBackward) X(lstmLayer) X(lstmLayerFromSums) \
  X(attend) T(attendBackward) \
  X(gelu) T(geluBackward) X(layerNorm) T(layerNormBackward) X(hadamard) \
  X(tripleScores) T(tripleScoresBackward)

#if defined(__wasm__)

// The fields of the arguments are followed by those of their buffers: an address and a length.
static Call callAt(const double (*fields)[4]) {
  Call call;
  call.fields = fields;
  for (int i = 0; i < MAX_ARGUMENTS; i++) {
    call.buffers[i] = {uintptr_t(fields[MAX_ARGUMENTS + i][0]), int64_t(fields[MAX_ARGUMENTS + i][1])};
  }
  return call;
}

#define EXPORT(name) \
  __attribute__((export_name(#name))) Result export_##name(const double(*fields)[4]) { return run<name>(callAt(fields)); }
// The build for browsers, which only parse, is a quarter smaller without the others.
#if defined(PARSING_ONLY)
#define LEAVE_OUT(name)
EACH_KERNEL(EXPORT, LEAVE_OUT)
#else
EACH_KERNEL(EXPORT, EXPORT)
#endif

#else

// The build names the table after the instruction set.
#define ENTRY(name) {#name, run<name>},
extern const Kernel KERNEL_TABLE[] = {EACH_KERNEL(ENTRY, ENTRY){nullptr, nullptr}};

#endif

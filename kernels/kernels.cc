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

#define EACH_KERNEL(X) \
  X(packedLength) X(pack) X(multiply) X(multiplyRotated) \
  X(fill) X(scaleAdd) X(multiplyElements) X(activate) X(activateBackward) X(dropout) X(sumOfSquares) X(adam) \
  X(transpose) X(gatherRows) X(scatterRows) X(maxPool) X(maxPoolBackward) X(softmax) X(bestColumns) \
  X(poolPairs) X(poolPairsBackward) \
  X(blockDots) X(addBlockSums) X(outerProducts) \
  X(lstmCell) X(lstmCellBackward) X(lstmLayer) X(lstmLayerFromSums) \
  X(attend) X(attendBackward) \
  X(gelu) X(geluBackward) X(layerNorm) X(layerNormBackward) X(hadamard) \
  X(tripleScores) X(tripleScoresBackward)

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
EACH_KERNEL(EXPORT)

#else

// The build names the table after the instruction set.
#define ENTRY(name) {#name, run<name>},
extern const Kernel KERNEL_TABLE[] = {EACH_KERNEL(ENTRY){nullptr, nullptr}};

#endif

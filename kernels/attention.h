// Every head of every sequence of a self-attention layer, in fp32 and without dropout.
#pragma once
#include "elementwise.h"
#include "multiply.h"

namespace {

// out = softmax(Q · Kᵀ / √d) · V, by the very steps that src/nn/attention.ts takes again for the gradient.
void attendOneHead(Matrix workspace, Matrix out, float* scratch, Matrix queries, Matrix keys, Matrix values) {
  const int length = out.rows, size = out.cols;
  const Matrix weights{scratch, length, length, length}, normalisers{weights[length], length, 2, 2};
  const Packed turnedKeys{normalisers[length], size, length, FP32}, packedValues{normalisers[length], length, size, FP32};
  pack(workspace, turnedKeys, keys, true);
  multiply(workspace, weights, queries, false, turnedKeys, {});
  scaleAdd(weights, weights, float(1 / __builtin_sqrt(size)), {});
  softmax(weights, normalisers, weights);
  pack(workspace, packedValues, values, false);
  multiply(workspace, out, weights, false, packedValues, {});
}

Result attend(Matrix workspace, Matrix out, Matrix scratch, Matrix x, Indices starts, int heads) {
  REQUIRE(workspaceIn(workspace) && heads > 0 && out.cols > 0 && out.cols % heads == 0);
  REQUIRE(x.is(out.rows, int64_t(3) * out.cols) && isPartition(starts, x.rows));
  const int size = out.cols / heads;
  int64_t longest = 0;
  for (int i = 1; i < starts.length; i++) longest = greatest<int64_t>(longest, starts[i] - starts[i - 1]);
  // src/nn/kernels.ts has the same sum.
  REQUIRE(scratch.is(1, longest * (longest + 2) + (longest + 72) * (size + 72)));
  for (int i = 1; i < starts.length; i++) {
    for (int col = 0; col < out.cols; col += size) {
      auto own = [&](Matrix whole, int third) {
        return whole.block(starts[i - 1], third * out.cols + col, starts[i] - starts[i - 1], size);
      };
      attendOneHead(workspace, own(out, 0), scratch.data, own(x, 0), own(x, 1), own(x, 2));
    }
  }
  return DONE;
}

}  // namespace

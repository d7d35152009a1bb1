// A row of `blocks` is a small k × d matrix. These three contractions are each other's gradients.
#pragma once
#include "elementwise.h"

namespace {

INLINE bool areBlocks(Matrix blocks, Matrix weights, Matrix vectors) {
  return blocks.is(weights.rows, int64_t(weights.cols) * vectors.cols) && vectors.rows == blocks.rows;
}

Result blockDots(Matrix out, Matrix blocks, Matrix vectors) {
  REQUIRE(areBlocks(blocks, out, vectors));
  for (int row = 0; row < out.rows; row++) {
    const float* vector = vectors[row];
    forEachVector(out.cols, [&](int first, int dots) {
      Floats sums[LANES] = {};
      forEachVector(vectors.cols, [&](int col, int count) {
        const float* block = blocks[row] + ptrdiff_t(first) * vectors.cols + col;
        const Floats part = load(vector + col, count);
        UNROLL for (int k = 0; k < LANES; k++, block += vectors.cols) {
          if (k < dots) sums[k] = multiplyAdd(load(block, count), part, sums[k]);
        }
      });
      store(out[row] + first, sumsOfLanes(sums), dots);
    });
  }
  return DONE;
}

Result addBlockSums(Matrix out, Matrix blocks, Matrix weights) {
  REQUIRE(areBlocks(blocks, weights, out));
  for (int row = 0; row < out.rows; row++) {
    forEachVector(out.cols, [&](int col, int count) {
      Floats sum = load(out[row] + col, count);
      for (int k = 0; k < weights.cols; k++) {
        sum = multiplyAdd(load(blocks[row] + k * out.cols + col, count), weights[row][k], sum);
      }
      store(out[row] + col, sum, count);
    });
  }
  return DONE;
}

Result outerProducts(Matrix out, Matrix weights, Matrix vectors, Matrix start) {
  REQUIRE(areBlocks(out, weights, vectors) && (!start || sameShape(out, start)));
  for (int row = 0; row < out.rows; row++) {
    for (int k = 0; k < weights.cols; k++) {
      const float weight = weights[row][k];
      const int first = k * vectors.cols;
      forEachVector(vectors.cols, [&](int col, int count) {
        Floats sofar = start ? load(start[row] + first + col, count) : Floats(0);
        store(out[row] + first + col, multiplyAdd(load(vectors[row] + col, count), weight, sofar), count);
      });
    }
  }
  return DONE;
}

}  // namespace

// Every head of every sequence of a self-attention layer, in fp32.
#pragma once
#include "multiply.h"
#include "transformer.h"

namespace {

// Turns d, the gradient of the softmax p, into that of its scores times `factor`: p ⊙ (d − p · d), row by row.
void softmaxBackward(Matrix d, Matrix p, float factor) {
  for (int row = 0; row < p.rows; row++) {
    const float expected = sumOver([](Floats a, Floats b) { return a * b; }, rowOf(p, row), rowOf(d, row));
    mapElements(rowOf(d, row), [=](Floats a, Floats b) { return a * (b - expected) * factor; }, rowOf(p, row), rowOf(d, row));
  }
}

// One head of one sequence. It has three square matrices of scratch memory, and room to pack a right operand.
struct Head {
  Matrix workspace;
  int row, col, length, size, width;
  float rate;
  int seed;
  Scratch rest;
  Matrix weights = rest.take(length, length), kept = rest.take(length, length), dScores = rest.take(length, length);
  Matrix normalisers = rest.take(length, 2);
  float factor = float(1 / __builtin_sqrt(size));

  // Cuts the head's part out of a matrix, or out of the given third of one that has queries, keys and values.
  Matrix of(Matrix whole, int third = 0) const { return whole.block(row, third * width + col, length, size); }

  // out = start + a · b, with either operand transposed.
  void product(Matrix out, Matrix a, bool isATransposed, Matrix b, bool isBTransposed, Matrix start) const {
    const Packed packed{rest.next, isBTransposed ? b.cols : b.rows, out.cols, FP32};
    pack(workspace, packed, b, isBTransposed);
    multiply(workspace, out, a, isATransposed, packed, start);
  }

  // Returns x after the head's dropout, for which `room` may be written.
  Matrix drop(Matrix room, Matrix x) const {
    if (rate > 0) dropout(room, x, rate, seed, {}, {});
    return rate > 0 ? room : x;
  }

  // P = softmax(Q · Kᵀ / √d). The backward step finds P again, so that no square matrix is kept for each head.
  void findWeights(Matrix x) const {
    product(weights, of(x, 0), false, of(x, 1), true, {});
    scaleAdd(weights, weights, factor, {});
    softmax(weights, normalisers, weights);
  }
};

// Checks what both directions share, and visits each head. y has the shape of the layer's output.
template <class Visit>
INLINE Result forEachHead(Matrix workspace, Matrix scratch, Matrix x, Matrix y, Indices starts, int heads, float rate, int seed,
                          Visit visit) {
  REQUIRE(workspaceIn(workspace) && heads > 0 && y.cols > 0 && y.cols % heads == 0 && rate >= 0 && rate < 1);
  REQUIRE(x.is(y.rows, int64_t(3) * y.cols) && isPartition(starts, x.rows));
  const int size = y.cols / heads;
  int64_t longest = 0;
  for (int i = 1; i < starts.length; i++) longest = greatest<int64_t>(longest, starts[i] - starts[i - 1]);
  // src/nn/kernels.ts has the same length.
  REQUIRE(longest < 32768 && scratch.is(1, (longest + 64) * (3 * longest + 2 * (int64_t(size) + 64))));
  uint32_t headSeed = seed;
  for (int i = 1; i < starts.length; i++) {
    for (int col = 0; col < y.cols; col += size) {
      visit(Head{workspace, starts[i - 1], col, starts[i] - starts[i - 1], size, y.cols, rate, int(headSeed++), {scratch.data}});
    }
  }
  return DONE;
}

Result attend(Matrix workspace, Matrix out, Matrix scratch, Matrix x, Indices starts, int heads, float rate, int seed) {
  return forEachHead(workspace, scratch, x, out, starts, heads, rate, seed, [&](const Head& head) {
    head.findWeights(x);
    head.product(head.of(out), head.drop(head.kept, head.weights), false, head.of(x, 2), false, {});
  });
}

Result attendBackward(Matrix workspace, Matrix dx, Matrix scratch, Matrix x, Matrix dy, Indices starts, int heads, float rate,
                      int seed) {
  REQUIRE(sameShape(dx, x));
  return forEachHead(workspace, scratch, x, dy, starts, heads, rate, seed, [&](const Head& head) {
    const Matrix dq = head.of(dx, 0), dk = head.of(dx, 1), dv = head.of(dx, 2), dScores = head.dScores;
    head.findWeights(x);
    // Y = drop(P) · V, so dV += drop(P)ᵀ · dY and dP = drop(dY · Vᵀ).
    head.product(dv, head.drop(head.kept, head.weights), true, head.of(dy), false, dv);
    head.product(dScores, head.of(dy), false, head.of(x, 2), true, {});
    softmaxBackward(head.drop(dScores, dScores), head.weights, head.factor);
    head.product(dq, dScores, false, head.of(x, 1), false, dq);
    head.product(dk, dScores, true, head.of(x, 0), false, dk);
  });
}

}  // namespace

// Scores of index triples: w · tanh(a[i] + b[j] + c[k]). A triple is four indices: the row of w, then i, j and k.
#pragma once
#include "arguments.h"

namespace {

// An index of -1 leaves its term out.
bool areTriples(Indices triples, Matrix w, Matrix a, Matrix b, Matrix c) {
  if (triples.length % 4 != 0 || a.cols != w.cols || b.cols != w.cols || c.cols != w.cols) return false;
  const Matrix tables[] = {w, a, b, c};
  for (int i = 0; i < triples.length; i++) {
    if (triples[i] < (i % 4 == 0 ? 0 : -1) || triples[i] >= tables[i % 4].rows) return false;
  }
  return true;
}

INLINE Floats tanhOfSum(const int32_t* triple, Matrix a, Matrix b, Matrix c, int col, int count) {
  auto term = [&](Matrix x, int row) { return row < 0 ? Floats(0) : load(x[row] + col, count); };
  return hyperbolicTangent(term(a, triple[1]) + term(b, triple[2]) + term(c, triple[3]));
}

Result tripleScores(Matrix out, Matrix w, Matrix a, Matrix b, Matrix c, Indices triples) {
  REQUIRE(areTriples(triples, w, a, b, c) && out.is(triples.length / 4, 1));
  for (int t = 0; t < out.rows; t++) {
    const int32_t* triple = triples.data + 4 * t;
    Floats sum = 0;
    forEachVector(w.cols, [&](int col, int count) {
      sum = multiplyAdd(tanhOfSum(triple, a, b, c, col, count), load(w[triple[0]] + col, count), sum);
    });
    out[t][0] = sumOfLanes(sum);
  }
  return DONE;
}

Result tripleScoresBackward(Matrix dw, Matrix da, Matrix db, Matrix dc, Matrix dScores, Matrix w, Matrix a, Matrix b,
                            Matrix c, Indices triples) {
  REQUIRE(areTriples(triples, w, a, b, c) && dScores.is(triples.length / 4, 1));
  REQUIRE(sameShape(w, dw) && sameShape(a, da) && sameShape(b, db) && sameShape(c, dc));
  for (int t = 0; t < dScores.rows; t++) {
    const float d = dScores[t][0];
    if (d == 0) continue;
    const int32_t* triple = triples.data + 4 * t;
    forEachVector(w.cols, [&](int col, int count) {
      auto add = [&](Matrix x, int row, Floats value) {
        if (row >= 0) store(x[row] + col, load(x[row] + col, count) + value, count);
      };
      Floats y = tanhOfSum(triple, a, b, c, col, count);
      Floats dSum = load(w[triple[0]] + col, count) * (1.0f - y * y) * d;
      add(dw, triple[0], y * d);
      add(da, triple[1], dSum);
      add(db, triple[2], dSum);
      add(dc, triple[3], dSum);
    });
  }
  return DONE;
}

}  // namespace

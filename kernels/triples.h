// Scores of index triples: w · tanh(a[i] + b[j] + c[k]). A triple is four indices: the row of w, then i, j and k.
#pragma once
#include "arguments.h"

namespace {

// An index of -1 leaves its term out.
bool areTriples(Indices triples, Matrix w, Matrix a, Matrix b, Matrix c) {
  if (triples.length % 4 != 0 || a.cols != w.cols || b.cols != w.cols || c.cols != w.cols) return false;
  const auto isTerm = [](int index, Matrix x) { return uint32_t(index) + 1 <= uint32_t(x.rows); };
  for (const int32_t *at = triples.data, *end = at + triples.length; at < end; at += 4) {
    if (uint32_t(at[0]) >= uint32_t(w.rows) || !isTerm(at[1], a) || !isTerm(at[2], b) || !isTerm(at[3], c)) return false;
  }
  return true;
}

// The rows that a triple adds up. A term that is left out has none.
struct Terms {
  const float* rows[3];

  INLINE Terms(const int32_t* triple, Matrix a, Matrix b, Matrix c)
      : rows{triple[1] < 0 ? nullptr : a[triple[1]], triple[2] < 0 ? nullptr : b[triple[2]], triple[3] < 0 ? nullptr : c[triple[3]]} {}

  INLINE Floats tanhOfSum(int col, int count) const {
    Floats sum = rows[0] ? load(rows[0] + col, count) : Floats(0);
    if (rows[1]) sum += load(rows[1] + col, count);
    if (rows[2]) sum += load(rows[2] + col, count);
    return hyperbolicTangent(sum);
  }
};

Result tripleScores(Matrix out, Matrix w, Matrix a, Matrix b, Matrix c, Indices triples) {
  REQUIRE(areTriples(triples, w, a, b, c) && out.is(triples.length / 4, 1));
  for (int first = 0; first < out.rows; first += LANES) {
    const int scored = least(LANES, out.rows - first);
    Floats sums[LANES] = {};
    for (int t = 0; t < scored; t++) {
      const int32_t* triple = triples.data + 4 * (first + t);
      const Terms terms(triple, a, b, c);
      const float* weights = w[triple[0]];
      Floats sum = 0;
      forEachVector(w.cols, [&](int col, int count) { sum = multiplyAdd(terms.tanhOfSum(col, count), load(weights + col, count), sum); });
      sums[t] = sum;
    }
    float scores[LANES];
    store(scores, sumsOfLanes(sums));
    for (int t = 0; t < scored; t++) out[first + t][0] = scores[t];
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
    const Terms terms(triple, a, b, c);
    forEachVector(w.cols, [&](int col, int count) {
      auto add = [&](Matrix x, int row, Floats value) {
        if (row >= 0) store(x[row] + col, load(x[row] + col, count) + value, count);
      };
      Floats y = terms.tanhOfSum(col, count);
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

// Max-pooling over a sentence whose words are marked by their distances to a head and to a modifier.
// A pair is two indices, the head's row of x and then the modifier's.
#pragma once
#include "arguments.h"

namespace {

// A table with a row for each distance from -reach to reach. Its outer rows serve all greater distances too.
struct Distances {
  Matrix table;
  int reach = table.rows / 2;

  INLINE float* operator[](int distance) const { return table[least(reach, greatest(-reach, distance)) + reach]; }
};

// A running maximum in each lane, and the position that gave it.
struct Leader {
  Floats value = -__builtin_inff(), position = 0;

  INLINE void takeIf(Ints wins, Floats candidate, Floats at) {
    position = wins ? at : position;
    value = greatest(candidate, value);
  }
  // The lowest position wins a tie.
  INLINE void offerLater(Floats candidate, Floats at) { takeIf(candidate > value, candidate, at); }
  INLINE void offerEarlier(Floats candidate, Floats at) { takeIf(candidate >= value, candidate, at); }
};

bool arePairs(Indices pairs, Matrix pooled, Matrix x, Matrix byHead, Matrix byModifier) {
  return pairs.length % 2 == 0 && pairs.within(0, x.rows) && pooled.is(pairs.length / 2, x.cols) &&
         sameShape(byHead, byModifier) && byHead.cols == x.cols && byHead.rows >= 3 && byHead.rows % 2 == 1;
}

// With Y(i) = x[i] + byModifier(i − m), all the words `reach` or more to one side of the head share a row of byHead,
// so only their greatest Y matters. That maximum runs on from pair to pair while m stays and the head moves right.
template <bool Records>
INLINE void poolColumns(Matrix out, Matrix winners, Matrix x, Distances byHead, Distances byModifier, Indices pairs,
                        int col, int count) {
  const int reach = byHead.reach;
  auto marked = [&](int i, int modifier) { return load(x[i] + col, count) + load(byModifier[i - modifier] + col, count); };
  auto follows = [&](int p) { return pairs[2 * p + 1] == pairs[2 * p - 1] && pairs[2 * p] >= pairs[2 * p - 2]; };

  // The far right waits in the outputs for the second sweep.
  Leader far;
  for (int p = out.rows - 1, i = x.rows - 1; p >= 0; p--) {
    const int head = pairs[2 * p], modifier = pairs[2 * p + 1];
    if (p + 1 < out.rows && !follows(p + 1)) far = {}, i = x.rows - 1;
    for (; i - head >= reach; i--) far.offerEarlier(marked(i, modifier), float(i));
    store(out[p] + col, far.value + load(byHead[reach] + col, count), count);
    if (Records) store(winners[p] + col, far.position, count);
  }

  far = {};
  for (int p = 0, i = 0; p < out.rows; p++) {
    const int head = pairs[2 * p], modifier = pairs[2 * p + 1];
    if (p > 0 && !follows(p)) far = {}, i = 0;
    for (; i - head <= -reach; i++) far.offerLater(marked(i, modifier), float(i));
    Leader best{far.value + load(byHead[-reach] + col, count), far.position};
    for (int near = i; near < x.rows && near - head < reach; near++) {
      best.offerLater(marked(near, modifier) + load(byHead.table[near - head + reach] + col, count), float(near));
    }
    best.offerLater(load(out[p] + col, count), Records ? load(winners[p] + col, count) : Floats(0));
    store(out[p] + col, best.value, count);
    if (Records) store(winners[p] + col, best.position, count);
  }
}

Result poolPairs(Matrix out, Matrix winners, Matrix x, Matrix byHead, Matrix byModifier, Indices pairs) {
  REQUIRE(arePairs(pairs, out, x, byHead, byModifier) && (!winners || sameShape(out, winners)));
  forEachVector(x.cols, [&](int col, int count) {
    if (winners) poolColumns<true>(out, winners, x, {byHead}, {byModifier}, pairs, col, count);
    else poolColumns<false>(out, winners, x, {byHead}, {byModifier}, pairs, col, count);
  });
  return DONE;
}

Result poolPairsBackward(Matrix dx, Matrix dByHead, Matrix dByModifier, Matrix dy, Matrix winners, Indices pairs) {
  REQUIRE(arePairs(pairs, dy, dx, dByHead, dByModifier) && sameShape(dy, winners));
  const Distances byHead{dByHead}, byModifier{dByModifier};
  for (int p = 0; p < dy.rows; p++) {
    const int head = pairs[2 * p], modifier = pairs[2 * p + 1];
    for (int col = 0; col < dy.cols; col++) {
      const float winner = winners[p][col], d = dy[p][col];
      if (!(winner >= 0 && winner < dx.rows)) continue;
      const int i = int(winner);
      dx[i][col] += d;
      byHead[i - head][col] += d;
      byModifier[i - modifier][col] += d;
    }
  }
  return DONE;
}

}  // namespace

// Kernels that move, pool or normalise whole rows.
#pragma once
#include "arguments.h"
#include "elementwise.h"

namespace {

NOINLINE Result transpose(Matrix out, Matrix x) {
  REQUIRE(out.is(x.cols, x.rows));
  for (int row = 0; row < x.rows; row += LANES) {
    const int height = x.rows - row;
    for (int col = 0; col < x.cols; col += LANES) {
      const int width = x.cols - col;
      Floats square[LANES];
      if (height >= LANES && width >= LANES) {
        UNROLL for (int i = 0; i < LANES; i++) square[i] = load(x[row + i] + col);
        UNROLL for (int i = 0; i < LANES; i++) __builtin_prefetch(x[row + LANES + i] + col, 0, 2);
        transposeSquare(square);
        UNROLL for (int i = 0; i < LANES; i++) store(out[col + i] + row, square[i]);
      } else {
        UNROLL for (int i = 0; i < LANES; i++) square[i] = i < height ? load(x[row + i] + col, width) : Floats(0);
        transposeSquare(square);
        UNROLL for (int i = 0; i < LANES; i++) if (i < width) store(out[col + i] + row, square[i], height);
      }
    }
  }
  return DONE;
}

INLINE Matrix rowOf(Matrix x, int row) { return x.block(row, 0, 1, x.cols); }

Result gatherRows(Matrix out, Matrix x, Indices rows) {
  REQUIRE(out.is(rows.length, x.cols) && rows.within(-1, x.rows));
  for (int i = 0; i < rows.length; i++) {
    // The rows of a large table are rarely in the cache, and the CPU cannot guess which comes next.
    if (i + 2 < rows.length) {
      for (int col = 0; col < x.cols; col += 16) __builtin_prefetch(x[rows[i + 2]] + col, 0, 2);
    }
    if (rows[i] < 0) fill(rowOf(out, i), 0);
    else copy(rowOf(out, i), rowOf(x, rows[i]));
  }
  return DONE;
}

Result scatterRows(Matrix out, Matrix x, Indices rows) {
  REQUIRE(x.is(rows.length, out.cols) && rows.within(-1, out.rows));
  for (int i = 0; i < rows.length; i++) {
    if (rows[i] < 0) continue;
    mapElements(rowOf(out, rows[i]), [](Floats a, Floats b) { return a + b; }, rowOf(out, rows[i]), rowOf(x, i));
  }
  return DONE;
}

bool isPartition(Indices starts, int rows) {
  for (int i = 1; i < starts.length; i++) {
    if (starts[i] <= starts[i - 1]) return false;
  }
  return starts.length > 0 && starts[0] == 0 && starts[starts.length - 1] == rows;
}

Result maxPool(Matrix out, Matrix x, Indices starts) {
  REQUIRE(isPartition(starts, x.rows) && out.is(starts.length - 1, x.cols));
  for (int group = 0; group < out.rows; group++) {
    forEachVector(x.cols, [&](int col, int count) {
      Floats best = -__builtin_inff();
      for (int row = starts[group]; row < starts[group + 1]; row++) best = greatest(load(x[row] + col, count), best);
      store(out[group] + col, best, count);
    });
  }
  return DONE;
}

Result maxPoolBackward(Matrix dx, Matrix x, Matrix y, Matrix dy, Indices starts) {
  REQUIRE(isPartition(starts, x.rows) && y.is(starts.length - 1, x.cols) && sameShape(x, dx) && sameShape(y, dy));
  for (int group = 0; group < y.rows; group++) {
    forEachVector(x.cols, [&](int col, int count) {
      Floats best = load(y[group] + col, count), unclaimed = load(dy[group] + col, count);
      for (int row = starts[group]; row < starts[group + 1]; row++) {
        Floats claimed = load(x[row] + col, count) == best ? unclaimed : Floats(0);
        store(dx[row] + col, load(dx[row] + col, count) + claimed, count);
        unclaimed -= claimed;
      }
    });
  }
  return DONE;
}

Result bestColumns(Matrix out, Matrix x) {
  REQUIRE(out.is(x.rows, 1));
  for (int row = 0; row < x.rows; row++) {
    // Each lane keeps its own highest score, and the first column that had it.
    Floats highest = -__builtin_inff();
    Ints where = 0;
    forEachVector(x.cols, [&](int col, int count) {
      Floats scores = load(x[row] + col, count);
      Ints isHigher = (laneNumbers() < count) & (scores > highest);
      highest = isHigher ? scores : highest;
      where = isHigher ? laneNumbers() + col : where;
    });
    out[row][0] = float(__builtin_reduce_min(highest == maxOfLanes(highest) ? where : Ints(x.cols)));
  }
  return DONE;
}

Result softmax(Matrix out, Matrix normalisers, Matrix x) {
  REQUIRE(sameShape(out, x) && normalisers.is(x.rows, 2));
  for (int row = 0; row < x.rows; row++) {
    Floats largest = -__builtin_inff(), total = 0;
    forEachVector(x.cols, [&](int col, int count) {
      largest = laneNumbers() < count ? greatest(load(x[row] + col, count), largest) : largest;
    });
    const float shift = maxOfLanes(largest);
    forEachVector(x.cols, [&](int col, int count) {
      Floats weight = laneNumbers() < count ? exponential(load(x[row] + col, count) - shift) : Floats(0);
      store(out[row] + col, weight, count);
      total += weight;
    });
    const float sum = sumOfLanes(total), factor = 1 / sum;
    mapElements(rowOf(out, row), [=](Floats weight) { return weight * factor; }, rowOf(out, row));
    normalisers[row][0] = shift;
    normalisers[row][1] = sum;
  }
  return DONE;
}

}  // namespace

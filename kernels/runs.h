// Exact int8 sums in 16 bits, for x86 without VNNI.
//
// `vpmaddubsw` gives each half of a lane the sum of two products. Widening that to 32 bits takes a third instruction
// beside the multiplication and the addition, so a tile adds up a *run* of 2, 4 or 8 lanes in 16 bits and widens once.
// Additions may wrap around on the way; only a run's total must fit. A run of 2 always fits: 4 · 64 · 127 < 2¹⁵. A
// longer one is taken where the Cauchy-Schwarz inequality proves that it fits, so the run's length never shows in a result.
//
// The right codes are stored + 128. Each run therefore starts from its *correction*, −128 times its left codes' sum.
#pragma once
#include "arguments.h"
#include "encodings.h"

namespace {

// The largest sum of squared codes that any half of a lane has over a run of 4, and over a run of 8.
struct RunSquares {
  float ofFour, ofEight;
};

// A row of left codes is followed by its corrections, which begin at this lane.
INLINE int correctionsAt(int lanes) { return (lanes + 15) & -16; }

// The corrections of a run lie this far beyond its first lane, so that runs of all three lengths share one row.
INLINE constexpr int slotOf(int run) { return run / 2 - 1; }

template <int Rows> INLINE int longestRun(const RunSquares* left, RunSquares right) {
  RunSquares most = left[0];
  UNROLL for (int row = 1; row < Rows; row++) {
    most = {greatest(most.ofFour, left[row].ofFour), greatest(most.ofEight, left[row].ofEight)};
  }
  constexpr float LIMIT = 32760.0f * 32760.0f;
  return most.ofEight * right.ofEight < LIMIT ? 8 : most.ofFour * right.ofFour < LIMIT ? 4 : 2;
}

#if defined(__x86_64__)

// Writes the corrections of a row of left codes, in whole vectors, and returns its squares.
INLINE RunSquares prepareLeftRuns(float* row, int lanes) {
  using Bytes = int8_t __attribute__((ext_vector_type(4 * LANES)));
  const Ints slots = laneNumbers();
  Halves mostOfFour = 0, mostOfEight = 0;
  forEachVector(lanes, [&](int lane, int count) {
    const Floats codes = load(row + lane, count), sizes = as<Floats>(__builtin_elementwise_abs(as<Bytes>(codes)));
    Halves two = -dotBytePairs(as<Floats>(Bits(0x80808080)), codes);
    two += partners<1>(two);
    const Halves four = two + partners<2>(two), eight = four + partners<4>(four);
    const Floats longer = (slots & 3) == slotOf(4) ? as<Floats>(four) : as<Floats>(eight);
    store(row + correctionsAt(lanes) + lane, (slots & 1) == slotOf(2) ? as<Floats>(two) : longer);

    Halves squares = dotBytePairs(sizes, sizes);
    squares += partners<1>(squares);
    squares += partners<2>(squares);
    mostOfFour = __builtin_elementwise_max(mostOfFour, squares);
    // Sixteen codes of ±64 reach 2¹⁶. Saturating loses 1 of that, which the limit's margin covers.
    mostOfEight = __builtin_elementwise_max(mostOfEight, __builtin_elementwise_add_sat(squares, partners<4>(squares)));
  });
  return {float(__builtin_reduce_max(mostOfFour)), float(__builtin_reduce_max(mostOfEight))};
}

// Returns the squares of a panel of right codes.
inline RunSquares measureRightRuns(Matrix panel) {
  Ints mostOfFour = 0, mostOfEight = 0;
  forEachVector(panel.cols, [&](int col, int count) {
    for (int half = 0; half < 2; half++) {
      Ints earlier = 0;
      for (int first = 0; first < panel.rows; first += 4) {
        Ints squares = 0;
        for (int lane = first; lane < least(first + 4, panel.rows); lane++) {
          const Bits bytes = as<Bits>(load(panel[lane] + col)) >> 16 * half;
          const Ints codes = as<Ints>(as<Halves>((bytes & 0xff) | (bytes << 8 & 0xff0000)) - 128);
          squares = dotPairs(squares, codes, codes);
        }
        squares &= laneNumbers() < count;
        mostOfFour = greatest(mostOfFour, squares);
        mostOfEight = greatest(mostOfEight, first % 8 ? earlier + squares : squares);
        earlier = squares;
      }
    }
  });
  return {float(__builtin_reduce_max(mostOfFour)), float(__builtin_reduce_max(mostOfEight))};
}

#else

// No other CPU sums in runs, but the templates that name these functions must compile.
INLINE RunSquares prepareLeftRuns(float* row, int lanes) { return {}; }
INLINE RunSquares measureRightRuns(Matrix panel) { return {}; }

#endif

}  // namespace

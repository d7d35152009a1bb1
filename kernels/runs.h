// Exact int8 sums in 16 bits, for x86 without VNNI.
//
// `vpmaddubsw` gives each half of a lane the sum of two products. Widening that to 32 bits takes a third instruction
// beside the multiplication and the addition, so a tile adds up a *run* of 2, 4 or 8 lanes in 16 bits and widens once.
// Additions may wrap around on the way; only a run's total must fit. A run of 2 always fits: 4 · 64 · 127 < 2¹⁵. A
// longer one is taken only where the Cauchy-Schwarz inequality, (Σ ab)² ≤ Σ a² · Σ b², proves that it fits. So the
// length of a run never shows in a result.
//
// The right codes are stored + 128. Each run therefore starts from its *correction*, −128 times its left codes' sum.
#pragma once
#include "arguments.h"
#include "encodings.h"

namespace {

// The lanes are taken in spans of 8, and each span chooses the length of its runs.
constexpr int SPAN = 8;

// Each row of left codes has a row of notes this many lanes further on.
constexpr int NOTES = 192;

// A run's correction lies this far beyond its first lane in the notes, so that runs of all three lengths share them.
INLINE constexpr int slotOf(int run) { return run / 2 - 1; }

// The last note of a span has the largest sum of squared codes in a run of 4, in its low half, and in the run of 8.
constexpr int SQUARES_SLOT = SPAN - 1;
constexpr uint32_t MOST_SQUARES = 0x7fff;

// A span of right codes has a *handicap* for each of those two sums. Adding it sets the sum's top bit if the run might
// not fit. `totals` is the bitwise or of these additions for all rows of a tile.
INLINE int longestRun(uint32_t totals) { return !(totals & 0x80000000) ? 8 : !(totals & 0x8000) ? 4 : 2; }

#if defined(__x86_64__)

// Writes the notes of a row of left codes, in whole vectors.
INLINE void writeNotes(float* row, int lanes) {
  using Bytes = int8_t __attribute__((ext_vector_type(4 * LANES)));
  const Ints slots = laneNumbers() & (SPAN - 1);
  const auto larger = [](Halves a, Halves b) { return __builtin_elementwise_max(a, b); };
  forEachVector(lanes, [&](int lane, int count) {
    const Floats codes = load(row + lane, count), sizes = as<Floats>(__builtin_elementwise_abs(as<Bytes>(codes)));
    Halves two = -dotBytePairs(as<Floats>(Bits(0x80808080)), codes);
    two += partners<1>(two);
    const Halves four = two + partners<2>(two), eight = four + partners<4>(four);

    Halves squares = dotBytePairs(sizes, sizes);
    squares += partners<1>(squares);
    squares = __builtin_elementwise_min(squares + partners<2>(squares), Halves(MOST_SQUARES));
    const Bits ofFour = as<Bits>(larger(squares, partners<4>(squares)));
    const Bits ofEight = as<Bits>(__builtin_elementwise_min(squares + partners<4>(squares), Halves(MOST_SQUARES)));
    const Halves both = larger(as<Halves>((ofFour & 0xffff) | ofEight << 16), as<Halves>(ofFour >> 16 | (ofEight & 0xffff0000)));

    Bits notes = slots == SQUARES_SLOT ? as<Bits>(both) : as<Bits>(eight);
    notes = (slots & 3) == slotOf(4) ? as<Bits>(four) : notes;
    store(row + NOTES + lane, as<Floats>((slots & 1) == slotOf(2) ? as<Bits>(two) : notes));
  });
}

INLINE uint32_t handicapFor(Ints rightSquares) {
  const uint32_t allowed = 32767u * 32767u / greatest(1, __builtin_reduce_max(rightSquares));
  // Left squares that were cut down to MOST_SQUARES are never allowed.
  return MOST_SQUARES - least(allowed, MOST_SQUARES - 1);
}

// Finds the handicaps of each span of a panel of right codes.
inline void findHandicaps(uint32_t* handicaps, Matrix panel) {
  for (int first = 0; first < panel.rows; first += SPAN) {
    Ints mostOfFour = 0, mostOfEight = 0;
    forEachVector(panel.cols, [&](int col, int count) {
      UNROLL for (int half = 0; half < 2; half++) {
        Ints squares[2] = {};
        UNROLL for (int lane = 0; lane < SPAN; lane++) {
          if (first + lane >= panel.rows) continue;
          const Bits bytes = as<Bits>(load(panel[first + lane] + col)) >> 16 * half;
          const Ints codes = as<Ints>(as<Halves>((bytes & 0xff) | (bytes << 8 & 0xff0000)) - 128);
          squares[lane / 4] = dotPairs(squares[lane / 4], codes, codes);
        }
        const Ints isColumn = laneNumbers() < count;
        mostOfFour = greatest(mostOfFour, greatest(squares[0], squares[1]) & isColumn);
        mostOfEight = greatest(mostOfEight, (squares[0] + squares[1]) & isColumn);
      }
    });
    handicaps[first / SPAN] = handicapFor(mostOfFour) | handicapFor(mostOfEight) << 16;
  }
}

#else

// No other CPU sums in runs, but the templates that name these functions must compile.
INLINE void writeNotes(float*, int) {}
INLINE void findHandicaps(uint32_t*, Matrix) {}

#endif

}  // namespace

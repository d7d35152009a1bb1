// Intel's matrix registers. A packed panel already has the layout that they read: GROUP terms of a column in each lane.
#pragma once
#include "pack.h"

namespace {

#if defined(__AMX_TILE__)

constexpr bool HAS_AMX = true;

template <class E> constexpr bool SUITS_AMX = __is_same(E, Int8) || __is_same(E, Bf16);

// A register is 16 rows of 16 lanes. Registers 0 to 3 hold 2 × 2 blocks of sums, 4 and 5 the left operand, and 6 and 7
// the right one.
constexpr int AMX_ROWS = 16, AMX_LANES = 16, AMX_BLOCK_ROWS = 2 * AMX_ROWS;

struct alignas(64) AmxShapes {
  uint8_t palette, startRow, reserved[14];
  uint16_t bytesInRow[16];
  uint8_t rows[16];
};

constexpr AmxShapes WHOLE_REGISTERS{1, 0, {}, {64, 64, 64, 64, 64, 64, 64, 64}, {16, 16, 16, 16, 16, 16, 16, 16}};

// Released registers need not be saved when the thread is switched out.
struct AmxScope {
  const bool isOn;
  explicit AmxScope(bool wanted) : isOn(wanted) {
    if (isOn) _tile_loadconfig(&WHOLE_REGISTERS);
  }
  ~AmxScope() {
    if (isOn) _tile_release();
  }
};

// The instructions name their registers in the code, so these must be macros. In int8 the right operand is unsigned.
#define AMX_DOT(sums, left, right) \
  do { \
    if constexpr (E::SCALED) _tile_dpbsud(sums, left, right); \
    else _tile_dpbf16ps(sums, left, right); \
  } while (false)

// A register is always loaded whole, so rows that do not fill it are copied, and memory past them is not touched.
#define AMX_LOAD_LEFT(to, row) \
  do { \
    if (left.rows - (row) >= AMX_ROWS) _tile_loadd(to, left[row] + lane, 4 * left.stride); \
    else { \
      for (int r = (row); r < left.rows; r++) store(padded[r - (row)], load(left[r] + lane)); \
      _tile_loadd(to, padded, sizeof padded[0]); \
    } \
  } while (false)

// sums = left · panel, for up to AMX_BLOCK_ROWS rows and a multiple of AMX_LANES lanes. Rows of `sums` are PANEL long.
template <class E> void sumWithAmx(float* sums, Matrix left, const float* panel, int cols) {
  constexpr int ROW_BYTES = 4 * PANEL;
  const bool hasLowerHalf = left.rows > AMX_ROWS;
  // A row of the sums depends on its own row of the left operand alone, so the rows that are not filled do not matter.
  alignas(64) float padded[AMX_ROWS][AMX_LANES];
  for (int col = 0; col < cols; col += 2 * LANES) {
    _tile_zero(0);
    _tile_zero(1);
    _tile_zero(2);
    _tile_zero(3);
    for (int lane = 0; lane < left.cols; lane += AMX_LANES) {
      AMX_LOAD_LEFT(4, 0);
      _tile_loadd(6, panel + lane * PANEL + col, ROW_BYTES);
      AMX_DOT(0, 4, 6);
      _tile_loadd(7, panel + lane * PANEL + col + LANES, ROW_BYTES);
      AMX_DOT(1, 4, 7);
      if (!hasLowerHalf) continue;
      AMX_LOAD_LEFT(5, AMX_ROWS);
      AMX_DOT(2, 5, 6);
      AMX_DOT(3, 5, 7);
    }
    _tile_stored(0, sums + col, ROW_BYTES);
    _tile_stored(1, sums + col + LANES, ROW_BYTES);
    if (!hasLowerHalf) continue;
    _tile_stored(2, sums + AMX_ROWS * PANEL + col, ROW_BYTES);
    _tile_stored(3, sums + AMX_ROWS * PANEL + col + LANES, ROW_BYTES);
  }
}

#else

constexpr bool HAS_AMX = false;

#endif

}  // namespace

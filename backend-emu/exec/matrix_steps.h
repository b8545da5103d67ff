// How code.c lays out a matrix product for simd/matrix.c.
#ifndef CUEMU_EXEC_MATRIX_STEPS_H
#define CUEMU_EXEC_MATRIX_STEPS_H

#include "backend-emu/exec/state.h"

// A product has more rows than a step can list, so it takes three, of which the first runs.
enum { FACTORS_STEP, SUMS_STEP, RESULTS_STEP, MATRIX_STEPS };

// The first step's `cache` is where the warp keeps the factors as floats. Its `offset` has these
// bits, if the product before it has left the same factor there.
enum { KEEPS_A = 1, KEEPS_B = 2 };

// The room for one factor: its tiles for each element of a word, and a line for what is known of
// it.
static inline uint32_t matrix_factor_bytes(unsigned per_word) {
  return per_word * MOST_TILES * MOST_TILES * WARP_LANES * (uint32_t)sizeof(f32) + ROW_ALIGNMENT;
}

#endif

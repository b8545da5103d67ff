// One step of a warp's matrix product, D = A B + C, to which every wmma and mma shape is reduced.
//
// A register, across the warp, holds a tile of 8 lines: rows of A and C, or columns of B. Lane
// 4i + j has the jth quarter of line i. For A and B that is one word of elements; for C it is two
// elements, in two registers. A step takes 8 columns, and one or two tiles down and along K.
#ifndef CUEMU_IR_MATRIX_H
#define CUEMU_IR_MATRIX_H

#include <stdint.h>

// X(name in PTX, bits)
// clang-format off
#define MATRIX_ELEMENTS(X) \
  X(f16, 16) X(bf16, 16) X(tf32, 32) X(f32, 32) X(f64, 64) \
  X(s32, 32) X(s8, 8) X(u8, 8) X(s4, 4) X(u4, 4) X(b1, 1)
// clang-format on

typedef enum {
#define MATRIX_ENUMERATOR(name, bits) MATRIX_##name,
  MATRIX_ELEMENTS(MATRIX_ENUMERATOR)
#undef MATRIX_ENUMERATOR
} MatrixElement;

static inline unsigned matrix_element_bits(MatrixElement element) {
#define MATRIX_BITS(name, bits) bits,
  static const uint8_t bits[] = {MATRIX_ELEMENTS(MATRIX_BITS)};
#undef MATRIX_BITS
  return bits[element];
}

enum { TILE_LINES = 8, LINE_LANES = 4, MOST_TILES = 2 };

// Where inputs start. Tile (down, along) of A is at MATRIX_A + along * MOST_TILES + down.
enum { MATRIX_A = 0, MATRIX_B = 4, MATRIX_C = 6, MATRIX_INPUTS = 10 };

typedef struct {
  uint8_t a, b; // each a MatrixElement; sums are s32 for integers, f64 for f64, and otherwise f32
  uint8_t tiles_down, tiles_along;
  uint8_t rounding; // an IrRounding
} IrMatrix;

#endif

// One step of a warp's matrix product, D = A B + C, to which every wmma and mma shape is reduced,
// and the moves of its tiles from and to memory.
//
// A register, across the warp, holds a tile of 8 lines: rows of A and C, or columns of B. Lane
// 4i + j has the jth quarter of line i. For A and B that is one word of elements; for C it is two
// elements, in two registers unless they are halves. A step takes 8 columns, and one or two tiles
// down and along K.
#ifndef CUEMU_IR_MATRIX_H
#define CUEMU_IR_MATRIX_H

#include <stdbool.h>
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
  uint8_t rounding;              // an IrRounding
  bool c_is_halves, d_is_halves; // which are widened before the step, and rounded after it
} IrMatrix;

// In memory a tile is a number of runs of neighbouring elements. The runs are its lines, or if it
// is transposed they cross them. Whole words move unless it is transposed.
typedef struct {
  bool transposed;
  uint8_t size, registers; // bytes in an element, and registers for a tile
} TileLayout;

static inline unsigned tile_elements_per_lane(TileLayout layout) {
  return layout.registers * (unsigned)sizeof(uint32_t) / layout.size;
}

static inline unsigned tile_runs(TileLayout layout) {
  return layout.transposed ? LINE_LANES * tile_elements_per_lane(layout) : TILE_LINES;
}

static inline unsigned tile_run_bytes(TileLayout layout) {
  return layout.transposed ? TILE_LINES * layout.size : LINE_LANES * layout.size * layout.registers;
}

// The inputs of a move of tiles. A store's registers follow, in the order of a load's results: tile
// by tile, along and then down.
enum { TILES_ADDRESS, TILES_PITCH, TILES_DATA };

// Runs lie a pitch of bytes apart. With no pitch, lane 8t + i has the address of run i of tile t,
// in shared memory.
typedef struct {
  uint64_t offset; // this and the next two are as in an IrAccess
  uint8_t space;
  bool wraps;
  TileLayout layout;
  uint8_t first_down, tiles_down, tiles_along;
} IrTiles;

// Where a tile starts, from the start of its fragment.
typedef struct {
  unsigned run, byte;
} TilePlace;

static inline TilePlace tile_place(TileLayout layout, unsigned down, unsigned along) {
  return (TilePlace){(layout.transposed ? along : down) * tile_runs(layout),
                     (layout.transposed ? down : along) * tile_run_bytes(layout)};
}

#endif

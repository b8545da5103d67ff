// A warp's matrix product; ir/matrix.h has the layout. Terms are added in the order of K.
#include "backend-emu/exec/fault.h"
#include "backend-emu/exec/simd/simd.h"
#include "backend-emu/isa/half.h"

enum { MOST_PER_WORD = 32 };

// A tile's elements, by their place in the word and then by lane.
typedef struct {
  _Alignas(ROW_ALIGNMENT) f32 at[MOST_PER_WORD][WARP_LANES];
} Tile;

// A row of the result: its even columns, then its odd ones, as the two registers hold them.
typedef union {
  _Alignas(TILE_LINES * sizeof(f32)) f32 columns[TILE_LINES];
#if defined __AVX2__
  f32 __attribute__((vector_size(32))) vectors[1];
#else
  f32 __attribute__((vector_size(16))) vectors[2];
#endif
} Line;
enum { LINE_VECTORS = sizeof(Line) / sizeof((Line){0}.vectors[0]) };

#define UNROLLED _Pragma("GCC unroll 8")
#define ROLLED _Pragma("GCC unroll 1")

LANE_INLINE void *input(Warp *w, const IrOp *op, unsigned index) {
  return row_at(w, row_of(w->kernel, op->in[index]));
}

LANE_INLINE void *output(Warp *w, const IrOp *op, unsigned index) {
  return row_at(w, row_of(w->kernel, op->out[index]));
}

LANE_INLINE void unpack(Tile *restrict tile, const u32 *restrict words, MatrixElement element,
                        unsigned per_word) {
  unsigned bits = 32 / per_word;
  u32 sign = element == MATRIX_s8 || element == MATRIX_s4 ? 1U << (bits - 1) : 0;
  ROLLED for (unsigned place = 0; place < per_word; place++) {
    f32 *values = tile->at[place];
#define EACH_FIELD(value)                                                                          \
  FOR_ALL_LANES (lane) {                                                                           \
    u32 field = words[lane] >> place * bits & ~0U >> (32 - bits);                                  \
    values[lane] = value;                                                                          \
  }
    if (per_word == 1)
      EACH_FIELD(f32_of_bits(field & ~0x1fffU))
    else if (per_word > 2)
      EACH_FIELD((f32)(s32)((field ^ sign) - sign))
    else if (element == MATRIX_f16)
      EACH_FIELD(WIDE_f16(field))
    else
      EACH_FIELD(WIDE_bf16(field))
#undef EACH_FIELD
  }
}

LANE_INLINE unsigned column_at(unsigned position) {
  return position % LINE_LANES * 2 + position / LINE_LANES;
}

// Row k of B goes to rows[k].
LANE_INLINE void transpose(Line *restrict rows, const Tile *restrict b, unsigned per_word) {
  ROLLED for (unsigned place = 0; place < per_word; place++) {
    UNROLLED for (unsigned word = 0; word < LINE_LANES; word++) {
      UNROLLED for (unsigned i = 0; i < TILE_LINES; i++) {
        rows[word * per_word + place].columns[i] = b->at[place][column_at(i) * LINE_LANES + word];
      }
    }
  }
}

LANE_INLINE void add_products(Line *restrict sums, const Tile *restrict a, const Line *restrict b,
                              unsigned per_word) {
  ROLLED for (unsigned v = 0; v < LINE_VECTORS; v++) {
    __typeof__(sums->vectors[0]) held[TILE_LINES];
    UNROLLED for (unsigned row = 0; row < TILE_LINES; row++) held[row] = sums[row].vectors[v];
    ROLLED for (unsigned k = 0; k < LINE_LANES * per_word; k++) {
      const f32 *column = &a->at[k % per_word][k / per_word];
      UNROLLED for (size_t row = 0; row < TILE_LINES; row++) {
        held[row] += column[row * LINE_LANES] * b[k].vectors[v];
      }
    }
    UNROLLED for (unsigned row = 0; row < TILE_LINES; row++) sums[row].vectors[v] = held[row];
  }
}

// Products of these types are exact as floats, and so are one step's sums of integers.
LANE_INLINE void multiply(Warp *w, const IrOp *op, unsigned per_word) {
  const IrMatrix matrix = op->matrix;
  const bool integers = per_word > 2;
  Line sums[MOST_TILES][TILE_LINES], b[LINE_LANES * MOST_PER_WORD];
  const unsigned tiles_down = smaller(matrix.tiles_down, MOST_TILES);
  Tile tile;
  ROLLED for (unsigned k = 0; k < 2 * tiles_down; k++) {
    const f32 *c = input(w, op, MATRIX_C + k);
    UNROLLED for (size_t row = 0; row < TILE_LINES; row++) {
      static const f32 zeros[LINE_LANES];
      __builtin_memcpy(&sums[k / 2][row].columns[(size_t)k % 2 * LINE_LANES],
                       integers ? zeros : &c[row * LINE_LANES], sizeof zeros);
    }
  }
  ROLLED for (unsigned along = 0; along < matrix.tiles_along; along++) {
    unpack(&tile, input(w, op, MATRIX_B + along), matrix.b, per_word);
    transpose(b, &tile, per_word);
    ROLLED for (unsigned down = 0; down < tiles_down; down++) {
      unpack(&tile, input(w, op, MATRIX_A + along * MOST_TILES + down), matrix.a, per_word);
      add_products(sums[down], &tile, b, per_word);
    }
  }
  ROLLED for (unsigned k = 0; k < 2 * tiles_down; k++) {
    const u32 *c = input(w, op, MATRIX_C + k);
    u32 *d = output(w, op, k);
    _Alignas(ROW_ALIGNMENT) f32 row_sums[WARP_LANES];
    UNROLLED for (size_t row = 0; row < TILE_LINES; row++) {
      __builtin_memcpy(&row_sums[row * LINE_LANES],
                       &sums[k / 2][row].columns[(size_t)k % 2 * LINE_LANES],
                       LINE_LANES * sizeof(f32));
    }
    LANES_ARE_INDEPENDENT FOR_ALL_LANES (lane) {
      f32 sum = row_sums[lane];
      d[lane] = integers ? c[lane] + (u32)(s32)sum : sum != sum ? CANONICAL_NAN : bits_of_f32(sum);
    }
  }
}

// Doubles come one tile at a time.
static void multiply_doubles(Warp *w, const IrOp *op) {
  const f64 *a = input(w, op, MATRIX_A), *b = input(w, op, MATRIX_B);
  for (size_t odd = 0; odd < 2; odd++) {
    const f64 *c = input(w, op, MATRIX_C + (unsigned)odd);
    f64 *d = output(w, op, (unsigned)odd);
    _Alignas(ROW_ALIGNMENT) f64 rows[LINE_LANES][LINE_LANES];
    UNROLLED for (size_t k = 0; k < LINE_LANES; k++) {
      UNROLLED for (size_t i = 0; i < LINE_LANES; i++) rows[k][i] =
          b[(2 * i + odd) * LINE_LANES + k];
    }
    UNROLLED for (size_t first = 0; first < WARP_LANES; first += LINE_LANES) {
      ROLLED LANES_ARE_INDEPENDENT for (size_t i = 0; i < LINE_LANES; i++) {
        f64 sum = c[first + i];
        UNROLLED for (size_t k = 0; k < LINE_LANES; k++) sum =
            fused_f64(a[first + k], rows[k][i], sum);
        d[first + i] = sum;
      }
    }
  }
}

const Step *SIMD_NAME(run_matrix)(Warp *w, const Step *step) {
  const IrOp *op = step->op;
  if (w->active != ALL_LANES)
    return fault(w, op, first_lane(w->active), EXEC_TRAP,
                 "a matrix product needs all 32 threads of the warp, and only %u are here",
                 lane_count(w->active));
  switch (matrix_element_bits(op->matrix.a)) {
    case 64: multiply_doubles(w, op); break;
    case 32: multiply(w, op, 1); break;
    case 16: multiply(w, op, 2); break;
    case 8: multiply(w, op, 4); break;
    case 4: multiply(w, op, 8); break;
    default: multiply(w, op, MOST_PER_WORD); break;
  }
  return step + 1;
}

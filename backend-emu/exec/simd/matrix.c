// A warp's matrix product; ir/matrix.h has the layout. Terms are added in the order of K. The sums
// stay in their lanes, and the factors are brought to them by shuffles within a line's four lanes.
#include "backend-emu/exec/fault.h"
#include "backend-emu/exec/simd/simd.h"
#include "backend-emu/isa/simple.h"

enum { MOST_PER_WORD = 32, ROW_VECTORS = WARP_LANES / NARROW_LANES };

typedef f32 Floats __attribute__((vector_size(VECTOR_BYTES)));
typedef s32 Integers __attribute__((vector_size(VECTOR_BYTES)));
typedef f64 DoubleLine __attribute__((vector_size(LINE_LANES * sizeof(f64))));

#define UNROLLED _Pragma("GCC unroll 8")
#define ROLLED _Pragma("GCC unroll 1")

LANE_INLINE void *input(Warp *w, const IrOp *op, unsigned index) {
  return row_at(w, row_of(w->kernel, op->in[index]));
}

LANE_INLINE void *output(Warp *w, const IrOp *op, unsigned index) {
  return row_at(w, row_of(w->kernel, op->out[index]));
}

// One element of each word. A half is scaled, which is quicker than WIDE_f16 unless it is
// subnormal.
LANE_INLINE Floats elements(NarrowVector words, MatrixElement element, unsigned per_word,
                            unsigned place) {
  unsigned below = 32 - 32 / per_word;
  if (per_word == 1) return (Floats)(words & ~0x1fffU);
  NarrowVector top = words << (below - place * (32 / per_word));
  if (per_word > 2) {
    bool is_signed = element == MATRIX_s8 || element == MATRIX_s4;
    Integers field = is_signed ? (Integers)top >> below : (Integers)(top >> below);
    return __builtin_convertvector(field, Floats);
  }
  if (element == MATRIX_bf16) return (Floats)(top & 0xffff0000U);
  Floats scaled = (Floats)((NarrowVector)((Integers)top >> 3) & 0x8fffe000U) * 0x1p112F;
  NarrowVector not_finite = (NarrowVector)((top & 0x7c000000U) == 0x7c000000U);
  return (Floats)((NarrowVector)scaled | (not_finite & 0x7f800000U));
}

// One line's four lanes, in each four of a vector.
LANE_INLINE Floats repeated_line(const Floats *row, size_t line) {
#if defined __AVX512F__
  return (Floats)_mm512_broadcast_f32x4(((const __m128 *)row)[line]);
#elif defined __AVX2__
  return (Floats)_mm256_broadcast_ps((const __m128 *)row + line);
#else
  return row[line];
#endif
}

// Within each four lanes: two of x, and then two of y.
#if defined __AVX512F__
#define MIX(x, y, i, j, k, l) (Floats) _mm512_shuffle_ps(x, y, _MM_SHUFFLE(l, k, j, i))
#elif defined __AVX2__
#define MIX(x, y, i, j, k, l) (Floats) _mm256_shuffle_ps(x, y, _MM_SHUFFLE(l, k, j, i))
#else
#define MIX(x, y, i, j, k, l) ((Floats){(x)[i], (x)[j], (y)[k], (y)[l]})
#endif

// What each lane needs of B: by the word that holds it, and for its even and its odd column.
typedef Floats Columns[LINE_LANES][2];

LANE_INLINE void spread_columns(Columns columns, const Floats *b) {
  UNROLLED for (size_t odd = 0; odd < 2; odd++) {
    Floats p = repeated_line(b, odd), q = repeated_line(b, 2 + odd);
    Floats r = repeated_line(b, 4 + odd), s = repeated_line(b, 6 + odd);
    Floats early_pq = MIX(p, q, 0, 1, 0, 1), late_pq = MIX(p, q, 2, 3, 2, 3);
    Floats early_rs = MIX(r, s, 0, 1, 0, 1), late_rs = MIX(r, s, 2, 3, 2, 3);
    columns[0][odd] = MIX(early_pq, early_rs, 0, 2, 0, 2);
    columns[1][odd] = MIX(early_pq, early_rs, 1, 3, 1, 3);
    columns[2][odd] = MIX(late_pq, late_rs, 0, 2, 0, 2);
    columns[3][odd] = MIX(late_pq, late_rs, 1, 3, 1, 3);
  }
}

LANE_INLINE void add_products(Floats sums[2], const Floats *a, Columns *b, unsigned per_word) {
#define ADD_WORD(word)                                                                             \
  UNROLLED for (unsigned place = 0; place < per_word; place++) {                                   \
    Floats factor = MIX(a[place], a[place], word, word, word, word);                               \
    sums[0] += factor * b[place][word][0];                                                         \
    sums[1] += factor * b[place][word][1];                                                         \
  }
  ADD_WORD(0)
  ADD_WORD(1)
  ADD_WORD(2)
  ADD_WORD(3)
#undef ADD_WORD
}

LANE_INLINE NarrowVector with_canonical_nans(Floats x) {
  NarrowVector is_nan = (NarrowVector)(((Integers)x & INT32_MAX) > 0x7f800000);
  return ((NarrowVector)x & ~is_nan) | is_nan >> 1;
}

// Products of these types are exact as floats, and so are one step's sums of integers.
LANE_INLINE void multiply(Warp *w, const IrOp *op, MatrixElement of_a, MatrixElement of_b,
                          unsigned per_word) {
  const bool integers = per_word > 2;
  const unsigned tiles_along = smaller(op->matrix.tiles_along, MOST_TILES);
  Columns b[MOST_TILES][MOST_PER_WORD];
  for (unsigned along = 0; along < tiles_along; along++) {
    const NarrowVector *words = input(w, op, MATRIX_B + along);
    for (unsigned place = 0; place < per_word; place++) {
      Floats row[ROW_VECTORS];
      UNROLLED for (unsigned v = 0; v < ROW_VECTORS; v++) {
        row[v] = elements(words[v], of_b, per_word, place);
      }
      KEEP_IN_MEMORY(row);
      spread_columns(b[along][place], row);
    }
  }
  ROLLED for (unsigned down = 0; down < op->matrix.tiles_down; down++) {
    const NarrowVector *a[] = {input(w, op, MATRIX_A + down),
                               input(w, op, MATRIX_A + MOST_TILES + down)};
    const NarrowVector *c[] = {input(w, op, MATRIX_C + 2 * down),
                               input(w, op, MATRIX_C + 2 * down + 1)};
    NarrowVector *d[] = {output(w, op, 2 * down), output(w, op, 2 * down + 1)};
    ROLLED for (unsigned v = 0; v < ROW_VECTORS; v++) {
      Floats sums[2] = {0}, factors[MOST_PER_WORD];
      for (unsigned odd = 0; !integers && odd < 2; odd++) sums[odd] = (Floats)c[odd][v];
      for (unsigned along = 0; along < tiles_along; along++) {
        for (unsigned place = 0; place < per_word; place++)
          factors[place] = elements(a[along][v], of_a, per_word, place);
        add_products(sums, factors, b[along], per_word);
      }
      for (unsigned odd = 0; odd < 2; odd++)
        d[odd][v] = integers
                        ? c[odd][v] + (NarrowVector) __builtin_convertvector(sums[odd], Integers)
                        : with_canonical_nans(sums[odd]);
    }
  }
}

LANE_INLINE void add_fused(DoubleLine *sum, f64 a, const DoubleLine *b) {
#if defined __AVX2__
  *sum = _mm256_fmadd_pd(_mm256_set1_pd(a), *b, *sum);
#else
  for (unsigned i = 0; i < LINE_LANES; i++) (*sum)[i] = fused_f64(a, (*b)[i], (*sum)[i]);
#endif
}

// Doubles come one tile at a time.
static void multiply_doubles(Warp *w, const IrOp *op) {
  const f64(*a)[LINE_LANES] = input(w, op, MATRIX_A), (*b)[LINE_LANES] = input(w, op, MATRIX_B);
  for (unsigned odd = 0; odd < 2; odd++) {
    const DoubleLine *c = input(w, op, MATRIX_C + odd);
    DoubleLine *d = output(w, op, odd), rows[LINE_LANES];
    UNROLLED for (unsigned k = 0; k < LINE_LANES; k++) {
      rows[k] = (DoubleLine){b[odd][k], b[2 + odd][k], b[4 + odd][k], b[6 + odd][k]};
    }
    UNROLLED for (unsigned line = 0; line < TILE_LINES; line++) {
      DoubleLine sum = c[line];
      UNROLLED for (unsigned k = 0; k < LINE_LANES; k++) add_fused(&sum, a[line][k], &rows[k]);
      d[line] = sum;
    }
  }
}

const Step *SIMD_NAME(run_matrix)(Warp *w, const Step *step) {
  const IrOp *op = step->op;
  if (w->active != ALL_LANES)
    return fault(w, op, first_lane(w->active), EXEC_TRAP,
                 "a matrix product needs all 32 threads of the warp, and only %u are here",
                 lane_count(w->active));
  MatrixElement a = op->matrix.a, b = op->matrix.b;
  switch (a) {
    case MATRIX_f64: multiply_doubles(w, op); break;
    case MATRIX_tf32: multiply(w, op, MATRIX_tf32, MATRIX_tf32, 1); break;
    case MATRIX_f16: multiply(w, op, MATRIX_f16, MATRIX_f16, 2); break;
    case MATRIX_bf16: multiply(w, op, MATRIX_bf16, MATRIX_bf16, 2); break;
    case MATRIX_s8:
    case MATRIX_u8: multiply(w, op, a, b, 4); break;
    default: multiply(w, op, a, b, 32 / matrix_element_bits(a)); break;
  }
  return step + 1;
}

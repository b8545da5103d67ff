// A warp's matrix product; ir/matrix.h has the layout. Terms are added in the order of K. The sums
// stay in their lanes, and the factors are brought to them by shuffles within a line's four lanes.
// Factors are first turned into floats, once for a run of products that have the same.
#include "backend-emu/exec/fault.h"
#include "backend-emu/exec/matrix_steps.h"
#include "backend-emu/exec/simd/simd.h"
#include "backend-emu/isa/half.h"

enum { ROW_VECTORS = WARP_LANES / NARROW_LANES };
// With two sums for each, this many vectors keep the CPU's multipliers busy and fit its registers.
enum { VECTORS_AT_ONCE = ROW_VECTORS < 4 ? ROW_VECTORS : 4 };
enum { PAIR_VECTORS = NARROW_LANES < 2 * LINE_LANES ? 2 : 1 }; // that hold two lines

typedef f32 Floats __attribute__((vector_size(VECTOR_BYTES)));
typedef s32 Integers __attribute__((vector_size(VECTOR_BYTES)));
typedef f64 DoubleLine __attribute__((vector_size(LINE_LANES * sizeof(f64))));

LANE_INLINE void *factor(Warp *w, const Step *step, unsigned input) {
  return row_at(w, step[FACTORS_STEP].row[input]);
}

LANE_INLINE void *addend(Warp *w, const Step *step, unsigned index) {
  return row_at(w, step[SUMS_STEP].row[index]);
}

LANE_INLINE void *result(Warp *w, const Step *step, unsigned index) {
  return row_at(w, step[RESULTS_STEP].row[index]);
}

// The lower or the upper half of each word.
LANE_INLINE Floats widened_halves(NarrowVector words, unsigned upper) {
#if defined __AVX512F__
  return (Floats)_mm512_cvtph_ps(_mm512_cvtepi32_epi16((__m512i)(words >> 16 * upper)));
#elif defined __AVX2__
  const __m128i lower_first = _mm_setr_epi8(0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15);
  __m256i sorted = _mm256_permute4x64_epi64(
      _mm256_shuffle_epi8((__m256i)words, _mm256_broadcastsi128_si256(lower_first)),
      _MM_SHUFFLE(3, 1, 2, 0));
  return (Floats)_mm256_cvtph_ps(upper ? _mm256_extracti128_si256(sorted, 1)
                                       : _mm256_castsi256_si128(sorted));
#elif defined __aarch64__
  return (Floats)vcvt_f32_f16(vreinterpret_f16_u16(vmovn_u32((uint32x4_t)(words >> 16 * upper))));
#else
  // Scaling is quicker than WIDE_f16, unless the half is subnormal.
  NarrowVector top = upper ? words : words << 16;
  Floats scaled = (Floats)((NarrowVector)((Integers)top >> 3) & 0x8fffe000U) * 0x1p112F;
  NarrowVector not_finite = (NarrowVector)((top & 0x7c000000U) == 0x7c000000U);
  return (Floats)((NarrowVector)scaled | (not_finite & 0x7f800000U));
#endif
}

// A word of two halves from each pair of floats, whose NaNs are canonical.
LANE_INLINE NarrowVector narrowed_pairs(Floats lower, Floats upper) {
#if defined __AVX512F__
#define NARROWED(x)                                                                                \
  (NarrowVector) _mm512_cvtepu16_epi32(_mm512_cvtps_ph(x, _MM_FROUND_TO_NEAREST_INT))
#elif defined __AVX2__
#define NARROWED(x)                                                                                \
  (NarrowVector) _mm256_cvtepu16_epi32(_mm256_cvtps_ph(x, _MM_FROUND_TO_NEAREST_INT))
#elif defined __aarch64__
#define NARROWED(x) (NarrowVector) vmovl_u16(vreinterpret_u16_f16(vcvt_f16_f32((float32x4_t)(x))))
#endif
#ifdef NARROWED
  return NARROWED(lower) | NARROWED(upper) << 16;
#else
  NarrowVector words = {0};
  for (unsigned i = 0; i < NARROW_LANES; i++) {
    f32 x = lower[i], y = upper[i];
    words[i] = NARROW_f16(x) | NARROW_f16(y) << 16;
  }
  return words;
#endif
}

// One element of each word.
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
  return element == MATRIX_bf16 ? (Floats)(top & 0xffff0000U) : widened_halves(words, place);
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

// Lines 2i and 2i + 1. A vector that holds only one has the even or the odd.
LANE_INLINE Floats line_pair(const Floats *row, size_t i, size_t odd) {
#if defined __AVX512F__
  return (Floats)_mm512_broadcast_f32x8(((const __m256 *)row)[i + odd]);
#else
  return row[i * PAIR_VECTORS + odd];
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

// One lane of each four, in all of those four.
LANE_INLINE Floats repeated_word(Floats x, unsigned word) {
  return word == 0   ? MIX(x, x, 0, 0, 0, 0)
         : word == 1 ? MIX(x, x, 1, 1, 1, 1)
         : word == 2 ? MIX(x, x, 2, 2, 2, 2)
                     : MIX(x, x, 3, 3, 3, 3);
}

// Fusing changes nothing if the product is exact.
LANE_INLINE Floats add_product(Floats sum, Floats a, Floats b, bool is_exact) {
  if (!is_exact) return sum + a * b;
#if defined __AVX512F__
  return (Floats)_mm512_fmadd_ps(a, b, sum);
#elif defined __AVX2__
  return (Floats)_mm256_fmadd_ps(a, b, sum);
#elif defined __aarch64__
  return (Floats)vfmaq_f32((float32x4_t)sum, (float32x4_t)a, (float32x4_t)b);
#else
  return sum + a * b;
#endif
}

// One row of B as two lines: its even columns, and its odd ones.
typedef Floats Columns[PAIR_VECTORS];

// Transposes a tile of B into its rows, in the order of K.
LANE_INLINE void spread_columns(Columns *rows, const Floats *tile, MatrixElement element,
                                unsigned per_word) {
  UNROLLED for (size_t odd = 0; odd < PAIR_VECTORS; odd++) {
    Floats p = line_pair(tile, 0, odd), q = line_pair(tile, 1, odd);
    Floats r = line_pair(tile, 2, odd), s = line_pair(tile, 3, odd);
    Floats early_pq = MIX(p, q, 0, 1, 0, 1), late_pq = MIX(p, q, 2, 3, 2, 3);
    Floats early_rs = MIX(r, s, 0, 1, 0, 1), late_rs = MIX(r, s, 2, 3, 2, 3);
    Floats words[] = {MIX(early_pq, early_rs, 0, 2, 0, 2), MIX(early_pq, early_rs, 1, 3, 1, 3),
                      MIX(late_pq, late_rs, 0, 2, 0, 2), MIX(late_pq, late_rs, 1, 3, 1, 3)};
    UNROLLED for (unsigned word = 0; word < LINE_LANES; word++) {
      for (unsigned place = 0; place < per_word; place++)
        rows[word * per_word + place][odd] =
            elements((NarrowVector)words[word], element, per_word, place);
    }
  }
}

// F16C converts neighbouring halves, so there a line's four lanes get four neighbours along K.
// Otherwise they get one element of each word.
LANE_INLINE bool widens_neighbours(MatrixElement element) {
  return NARROW_LANES == 2 * LINE_LANES && element == MATRIX_f16;
}

typedef Floats FloatRow[ROW_VECTORS];

LANE_INLINE void widen_tile(FloatRow *rows, const NarrowVector *tile, MatrixElement element,
                            unsigned per_word) {
  UNROLLED for (unsigned v = 0; v < ROW_VECTORS; v++) {
#if defined __AVX2__ && !defined __AVX512F__
    if (widens_neighbours(element)) {
      const __m128i *lines = (const __m128i *)&tile[v];
      rows[0][v] = _mm256_cvtph_ps(_mm_unpacklo_epi64(lines[0], lines[1]));
      rows[1][v] = _mm256_cvtph_ps(_mm_unpackhi_epi64(lines[0], lines[1]));
      continue;
    }
#endif
    for (unsigned place = 0; place < per_word; place++)
      rows[place][v] = elements(tile[v], element, per_word, place);
  }
}

LANE_INLINE bool has_range_of_floats(MatrixElement element) {
  return element == MATRIX_bf16 || element == MATRIX_tf32;
}

// Sets sign bits for the elements of bf16 or tf32 that are neither zero nor from 2^-64 up to 2^64.
// Only their products can overflow or lose bits.
LANE_INLINE NarrowVector extremes(const NarrowVector *tile, MatrixElement element) {
  typedef u16 Halves __attribute__((vector_size(VECTOR_BYTES)));
  enum { LOWEST_EXPONENT = 127 - 64 };
  NarrowVector found = {0};
  UNROLLED for (unsigned v = 0; v < ROW_VECTORS; v++) {
    Halves halves = (Halves)tile[v] + (Halves)tile[v];
    NarrowVector words = tile[v] + tile[v];
    found |= element == MATRIX_bf16
                 ? (NarrowVector)((halves - (LOWEST_EXPONENT << 8)) & ~(Halves)(halves == 0))
                 : (words - (LOWEST_EXPONENT << 24)) & ~(NarrowVector)(words == 0);
  }
  return element == MATRIX_bf16 ? found | found << 16 : found;
}

// A factor as floats: for A a FloatRow for each tile and element of a word, and for B its Columns.
typedef struct {
  bool has_extremes;
  _Alignas(ROW_ALIGNMENT) Floats floats[];
} Widened;

LANE_INLINE void widen_a(Widened *a, Warp *w, const Step *step, MatrixElement element,
                         unsigned per_word) {
  const IrMatrix form = step->op->matrix;
  NarrowVector found = {0};
  FloatRow *rows = (FloatRow *)a->floats;
  ROLLED for (unsigned down = 0; down < form.tiles_down; down++) {
    ROLLED for (unsigned along = 0; along < form.tiles_along; along++, rows += per_word) {
      const NarrowVector *tile = factor(w, step, MATRIX_A + along * MOST_TILES + down);
      if (has_range_of_floats(element)) found |= extremes(tile, element);
      widen_tile(rows, tile, element, per_word);
    }
  }
  a->has_extremes = has_range_of_floats(element) && lanes_of(narrow_signs(found, 0));
}

LANE_INLINE void widen_b(Widened *b, Warp *w, const Step *step, MatrixElement element,
                         unsigned per_word) {
  const size_t tiles_along = step->op->matrix.tiles_along;
  NarrowVector found = {0};
  ROLLED for (size_t along = 0; along < tiles_along; along++) {
    const void *tile = factor(w, step, MATRIX_B + along);
    if (has_range_of_floats(element)) found |= extremes(tile, element);
    spread_columns((Columns *)b->floats + along * LINE_LANES * per_word, tile, element, per_word);
  }
  b->has_extremes = has_range_of_floats(element) && lanes_of(narrow_signs(found, 0));
}

typedef Floats Sums[VECTORS_AT_ONCE][2]; // for the even and the odd columns

LANE_INLINE void add_terms(Sums sums, const Floats *a, unsigned word, const Floats *b,
                           bool is_exact) {
  Floats even = repeated_line(b, 0), odd = repeated_line(b, 1);
  UNROLLED for (unsigned v = 0; v < VECTORS_AT_ONCE; v++) {
    Floats x = repeated_word(a[v], word);
    sums[v][0] = add_product(sums[v][0], x, even, is_exact);
    sums[v][1] = add_product(sums[v][1], x, odd, is_exact);
  }
}

// The terms of one tile along K.
LANE_INLINE void add_tile(Sums sums, const Floats *a, const Floats *b, MatrixElement element,
                          unsigned per_word, bool is_exact) {
  UNROLLED for (unsigned word = 0; word < LINE_LANES; word++) {
    for (size_t place = 0; place < per_word; place++) {
      size_t k = word * per_word + place;
      if (widens_neighbours(element))
        add_terms(sums, a + k / LINE_LANES * ROW_VECTORS, k % LINE_LANES, b + k * PAIR_VECTORS,
                  is_exact);
      else
        add_terms(sums, a + place * ROW_VECTORS, word, b + k * PAIR_VECTORS, is_exact);
    }
  }
}

LANE_INLINE NarrowVector with_canonical_nans(Floats x) {
#if defined __AVX2__ && !defined __AVX512F__
  return (NarrowVector)_mm256_blendv_ps(x, (Floats)((NarrowVector){0} + CANONICAL_NAN),
                                        _mm256_cmp_ps(x, x, _CMP_UNORD_Q));
#else
  NarrowVector is_nan = (NarrowVector)(((Integers)x & INT32_MAX) > 0x7f800000);
  return ((NarrowVector)x & ~is_nan) | is_nan >> 1;
#endif
}

LANE_INLINE void read_sums(Sums sums, Warp *w, const Step *step, unsigned down, unsigned first,
                           bool halves) {
  const NarrowVector *even = addend(w, step, halves ? down : 2 * down);
  const NarrowVector *odd = addend(w, step, halves ? down : 2 * down + 1);
  UNROLLED for (unsigned v = 0; v < VECTORS_AT_ONCE; v++) {
    sums[v][0] = halves ? widened_halves(even[first + v], 0) : (Floats)even[first + v];
    sums[v][1] = halves ? widened_halves(odd[first + v], 1) : (Floats)odd[first + v];
  }
}

LANE_INLINE void write_sums(Sums sums, Warp *w, const Step *step, unsigned down, unsigned first,
                            bool halves) {
  NarrowVector *even = result(w, step, halves ? down : 2 * down);
  NarrowVector *odd = result(w, step, halves ? down : 2 * down + 1);
  UNROLLED for (unsigned v = 0; v < VECTORS_AT_ONCE; v++) {
    NarrowVector x = with_canonical_nans(sums[v][0]), y = with_canonical_nans(sums[v][1]);
    even[first + v] = halves ? narrowed_pairs((Floats)x, (Floats)y) : x;
    if (!halves) odd[first + v] = y;
  }
}

LANE_INLINE void add_to_integers(Sums sums, Warp *w, const Step *step, unsigned down,
                                 unsigned first) {
  UNROLLED for (unsigned odd = 0; odd < 2; odd++) {
    const NarrowVector *c = addend(w, step, 2 * down + odd);
    NarrowVector *d = result(w, step, 2 * down + odd);
    UNROLLED for (unsigned v = 0; v < VECTORS_AT_ONCE; v++) {
      d[first + v] = c[first + v] + (NarrowVector) __builtin_convertvector(sums[v][odd], Integers);
    }
  }
}

// Integers are multiplied as floats, in which one step's sums are exact.
LANE_INLINE void accumulate(Warp *w, const Step *step, const Floats *a, const Floats *b,
                            MatrixElement element, unsigned per_word, bool is_exact) {
  const IrMatrix form = step->op->matrix;
  const bool integers = per_word > 2, of_halves = !integers && element == MATRIX_f16;
  const size_t tiles_along = form.tiles_along;
  const unsigned vectors = form.tiles_down * ROW_VECTORS;
  ROLLED for (unsigned done = 0; done < vectors; done += VECTORS_AT_ONCE) {
    unsigned down = done / ROW_VECTORS, first = done % ROW_VECTORS;
    Sums sums = {{{0}}};
    if (of_halves && form.c_is_halves)
      read_sums(sums, w, step, down, first, true);
    else if (!integers)
      read_sums(sums, w, step, down, first, false);
    ROLLED for (size_t along = 0; along < tiles_along; along++) {
      add_tile(sums, a + (down * tiles_along + along) * per_word * ROW_VECTORS + first,
               b + along * LINE_LANES * per_word * PAIR_VECTORS, element, per_word, is_exact);
    }
    if (integers)
      add_to_integers(sums, w, step, down, first);
    else if (of_halves && form.d_is_halves)
      write_sums(sums, w, step, down, first, true);
    else
      write_sums(sums, w, step, down, first, false);
  }
}

LANE_INLINE void multiply(Warp *w, const Step *step, MatrixElement of_a, MatrixElement of_b,
                          unsigned per_word) {
  Widened *a = row_at(w, step->cache), *b = row_at(w, step->cache + matrix_factor_bytes(per_word));
  if (!(step->offset & KEEPS_A)) widen_a(a, w, step, of_a, per_word);
  if (!(step->offset & KEEPS_B)) widen_b(b, w, step, of_b, per_word);
  if (has_range_of_floats(of_a) && (a->has_extremes || b->has_extremes))
    accumulate(w, step, a->floats, b->floats, of_a, per_word, false);
  else
    accumulate(w, step, a->floats, b->floats, of_a, per_word, true);
}

LANE_INLINE void add_fused(DoubleLine *sum, f64 a, const DoubleLine *b) {
#if defined __AVX2__
  *sum = _mm256_fmadd_pd(_mm256_set1_pd(a), *b, *sum);
#else
  for (unsigned i = 0; i < LINE_LANES; i++) (*sum)[i] = fused_f64(a, (*b)[i], (*sum)[i]);
#endif
}

// Doubles come one tile at a time.
static void multiply_doubles(Warp *w, const Step *step) {
  const f64(*a)[LINE_LANES] = factor(w, step, MATRIX_A),
        (*b)[LINE_LANES] = factor(w, step, MATRIX_B);
  for (unsigned odd = 0; odd < 2; odd++) {
    const DoubleLine *c = addend(w, step, odd);
    DoubleLine *d = result(w, step, odd), rows[LINE_LANES];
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
    case MATRIX_f64: multiply_doubles(w, step); break;
    case MATRIX_tf32: multiply(w, step, MATRIX_tf32, MATRIX_tf32, 1); break;
    case MATRIX_f16: multiply(w, step, MATRIX_f16, MATRIX_f16, 2); break;
    case MATRIX_bf16: multiply(w, step, MATRIX_bf16, MATRIX_bf16, 2); break;
    case MATRIX_s8:
    case MATRIX_u8: multiply(w, step, a, b, 4); break;
    default: multiply(w, step, a, b, 32 / matrix_element_bits(a)); break;
  }
  return step + MATRIX_STEPS;
}

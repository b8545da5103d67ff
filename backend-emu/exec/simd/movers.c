// Gathers and scatters for compiled code; exec/movers.h has their contract. Each vector of lanes
// moves in the quickest way that its addresses allow. The CPU's own gathers are no quicker than
// loads into lanes, and on some CPUs are far slower.
#include "backend-emu/exec/simd/simd.h"

#define FOR_EACH_VECTOR(first)                                                                     \
  UNROLLED for (unsigned first = 0; (first) < WARP_LANES; (first) += NARROW_LANES)

enum {
  VECTOR_MASK = (1U << NARROW_LANES) - 1,
  FEW_LANES = 4,
  SCATTERED_USES = 256,
  QUAD_LANES = 4,
  QUADS = NARROW_LANES / QUAD_LANES
};

typedef u32 WordVector __attribute__((vector_size(VECTOR_BYTES), aligned(1)));
typedef u64 Longs __attribute__((vector_size(VECTOR_BYTES), aligned(1)));
typedef u16 Shorts __attribute__((vector_size(2 * NARROW_LANES), aligned(1)));
typedef u8 Bytes __attribute__((vector_size(NARROW_LANES), aligned(1)));
typedef u32 Quad __attribute__((vector_size(16), aligned(1)));
typedef u64 QuadOfLongs __attribute__((vector_size(16), aligned(1)));
typedef u32 EightWords __attribute__((vector_size(32), aligned(1)));
typedef u64 UnalignedLong __attribute__((aligned(1)));

LANE_INLINE u32 vector_lanes(u32 lanes, unsigned first) { return lanes >> first & VECTOR_MASK; }
LANE_INLINE WordVector words_at(const void *row, unsigned first) {
  return *(const WordVector *)((const u32 *)row + first);
}
LANE_INLINE WordVector lane_numbers(void) { return words_at(narrow_numbers, 0); }
LANE_INLINE u32 unequal_lanes(WordVector a, WordVector b) {
  return lanes_of(narrow_equal(a, b, 0)) ^ VECTOR_MASK;
}

LANE_INLINE WordVector mask_of(u32 lanes) {
  WordVector bits = words_at(narrow_bits, 0);
  return (WordVector)((lanes & bits) == bits);
}

LANE_INLINE WordVector blend(WordVector mask, WordVector x, WordVector y) {
  return (x & mask) | (y & ~mask);
}

// Shuffles within each four lanes, and the making of a vector from such fours.
#if defined __AVX512F__
#define UNPACK(half, type, x, y)                                                                   \
  (WordVector) _mm512_unpack##half##_##type((__m512i)(x), (__m512i)(y))
#define PERMUTED(x, lanes) (WordVector) _mm512_permutexvar_epi32((__m512i)(lanes), (__m512i)(x))
LANE_INLINE WordVector joined(const Quad *quads) {
  __m512i all = _mm512_castsi128_si512((__m128i)quads[0]);
  all = _mm512_inserti32x4(all, (__m128i)quads[1], 1);
  all = _mm512_inserti32x4(all, (__m128i)quads[2], 2);
  return (WordVector)_mm512_inserti32x4(all, (__m128i)quads[3], 3);
}
#elif defined __AVX2__
#define UNPACK(half, type, x, y)                                                                   \
  (WordVector) _mm256_unpack##half##_##type((__m256i)(x), (__m256i)(y))
#define PERMUTED(x, lanes) (WordVector) _mm256_permutevar8x32_epi32((__m256i)(x), (__m256i)(lanes))
LANE_INLINE WordVector joined(const Quad *quads) {
  return (WordVector)_mm256_set_m128i((__m128i)quads[1], (__m128i)quads[0]);
}
#else
#define UNPACK(half, type, x, y) UNPACK_##half##_##type(x, y)
#define UNPACK_lo_epi32(x, y) ((WordVector){(x)[0], (y)[0], (x)[1], (y)[1]})
#define UNPACK_hi_epi32(x, y) ((WordVector){(x)[2], (y)[2], (x)[3], (y)[3]})
#define UNPACK_lo_epi64(x, y) ((WordVector){(x)[0], (x)[1], (y)[0], (y)[1]})
#define UNPACK_hi_epi64(x, y) ((WordVector){(x)[2], (x)[3], (y)[2], (y)[3]})
#define PERMUTED(x, lanes)                                                                         \
  ((WordVector){(x)[(lanes)[0] & 3], (x)[(lanes)[1] & 3], (x)[(lanes)[2] & 3], (x)[(lanes)[3] & 3]})
LANE_INLINE WordVector joined(const Quad *quads) { return quads[0]; }
#endif

LANE_INLINE void transpose(WordVector v[QUAD_LANES]) {
  WordVector early_01 = UNPACK(lo, epi32, v[0], v[1]), late_01 = UNPACK(hi, epi32, v[0], v[1]);
  WordVector early_23 = UNPACK(lo, epi32, v[2], v[3]), late_23 = UNPACK(hi, epi32, v[2], v[3]);
  v[0] = UNPACK(lo, epi64, early_01, early_23);
  v[1] = UNPACK(hi, epi64, early_01, early_23);
  v[2] = UNPACK(lo, epi64, late_01, late_23);
  v[3] = UNPACK(hi, epi64, late_01, late_23);
}

// What a Mover is given. The last three are constant in each.
typedef struct {
  char *at;
  const s32 *offsets;
  u32 starts, active;
  void *rows;
  MoveKind kind;
  unsigned size, count;
} Move;

LANE_INLINE char *address_of(const Move *m, unsigned lane) { return m->at + m->offsets[lane]; }

LANE_INLINE bool is_line(const Move *m, unsigned first) {
  return vector_lanes(m->starts, first) <= 1;
}

LANE_INLINE void *in_row(const Move *m, unsigned element, unsigned lane) {
  size_t width = m->size == sizeof(u64) ? sizeof(u64) : sizeof(u32);
  return (char *)m->rows + (element * WARP_LANES + lane) * width;
}

LANE_INLINE u32 read_narrow(const char *at, unsigned size) {
  return size == 1 ? *(const u8 *)at : size == 2 ? *(const u16 *)at : *(const u32 *)at;
}

// Whether a vector's words are those of an aligned line, with some bits of their numbers flipped.
// Butterflies, as in a bitonic sort, pair their lanes so.
LANE_INLINE bool is_flipped_line(const Move *m, unsigned first) {
  const s32 *offsets = m->offsets + first;
  return m->size == sizeof(u32) && (offsets[0] ^ offsets[3]) == 3 * sizeof(u32) &&
         !unequal_lanes(words_at(offsets, 0) ^ (u32)offsets[0], lane_numbers() * sizeof(u32));
}

LANE_INLINE WordVector *flipped_line(const Move *m, unsigned first) {
  return (WordVector *)(m->at + (m->offsets[first] & -VECTOR_BYTES));
}

LANE_INLINE WordVector load_line(const char *at, unsigned size) {
  if (size == sizeof(u32)) return *(const WordVector *)at;
  Shorts shorts =
      size == 1 ? __builtin_convertvector(*(const Bytes *)at, Shorts) : *(const Shorts *)at;
  return __builtin_convertvector(shorts, WordVector);
}

LANE_INLINE WordVector load_narrow(const Move *m, unsigned first) {
  if (is_line(m, first)) return load_line(address_of(m, first), m->size);
  if (!vector_lanes(m->active, first)) return (WordVector){0};
  if (is_flipped_line(m, first)) {
    WordVector line = *flipped_line(m, first), lanes = words_at(m->offsets, first) >> 2;
    return PERMUTED(line, lanes);
  }
#define ELEMENT(i) read_narrow(address_of(m, first + (i)), m->size)
  return (WordVector){EACH_NARROW_LANE(ELEMENT)};
#undef ELEMENT
}

LANE_INLINE Quad load_quad(const char *at, unsigned count) {
  if (count == QUAD_LANES) return *(const Quad *)at;
  return (Quad)(QuadOfLongs){*(const UnalignedLong *)at, count == 3 ? ((const u32 *)at)[2] : 0};
}

LANE_INLINE void load_quads(const Move *m, unsigned first) {
  WordVector v[QUAD_LANES] = {{0}};
  if (vector_lanes(m->active, first)) {
    UNROLLED for (unsigned i = 0; i < QUAD_LANES; i++) {
      Quad quads[QUADS];
      UNROLLED for (unsigned q = 0; q < QUADS; q++) quads[q] =
          load_quad(address_of(m, first + q * QUAD_LANES + i), m->count);
      v[i] = joined(quads);
    }
    transpose(v);
  }
  UNROLLED for (unsigned k = 0; k < m->count; k++) * (WordVector *)in_row(m, k, first) = v[k];
}

LANE_INLINE void load_longs(const Move *m, unsigned first) {
  bool is_whole = m->count == 1 && is_line(m, first);
  UNROLLED for (unsigned k = 0; k < m->count; k++) {
    UNROLLED for (unsigned lane = first; lane < first + NARROW_LANES; lane += WIDE_LANES) {
      Longs v = {0};
      if (is_whole)
        v = *(const Longs *)address_of(m, lane);
      else
        UNROLLED for (unsigned i = 0; i < WIDE_LANES; i++) v[i] =
            ((const u64 *)address_of(m, lane + i))[k];
      *(Longs *)in_row(m, k, lane) = v;
    }
  }
}

LANE_INLINE void load(const Move *m) {
  FOR_EACH_VECTOR(first) {
    if (m->size == sizeof(u64))
      load_longs(m, first);
    else if (m->count > 1)
      load_quads(m, first);
    else
      *(WordVector *)in_row(m, 0, first) = load_narrow(m, first);
  }
}

LANE_INLINE void store_lane(const Move *m, unsigned lane) {
  char *at = address_of(m, lane);
  UNROLLED for (unsigned k = 0; k < m->count; k++) {
    if (m->size == 1) *(u8 *)at = (u8) * (const u32 *)in_row(m, k, lane);
    if (m->size == 2) *(u16 *)at = (u16) * (const u32 *)in_row(m, k, lane);
    if (m->size == 4) ((u32 *)at)[k] = *(const u32 *)in_row(m, k, lane);
    if (m->size == 8) ((u64 *)at)[k] = *(const u64 *)in_row(m, k, lane);
  }
}

LANE_INLINE void store_line(const Move *m, unsigned first) {
  char *at = address_of(m, first);
  const WordVector *data = in_row(m, 0, first);
  if (m->size >= sizeof(u32)) {
    UNROLLED for (unsigned i = 0; i < m->size / sizeof(u32); i++)((WordVector *)at)[i] = data[i];
    return;
  }
  Shorts shorts = __builtin_convertvector(*data, Shorts);
  if (m->size == 2)
    *(Shorts *)at = shorts;
  else
    *(Bytes *)at = __builtin_convertvector(shorts, Bytes);
}

// Another worker may be writing beside the active lanes, unless the memory is the block's own.
LANE_INLINE bool try_masked_store(const Move *m, WordVector *line, WordVector data,
                                  WordVector mask) {
#ifdef __AVX512F__
  (void)m;
  _mm512_mask_storeu_epi32(line, _mm512_movepi32_mask((__m512i)mask), (__m512i)data);
  return true;
#else
  if (m->kind == MOVE_STORE_OWN) *line = blend(mask, data, *line);
  return m->kind == MOVE_STORE_OWN;
#endif
}

LANE_INLINE bool try_storing_vector(const Move *m, unsigned first, u32 lanes) {
  if (is_line(m, first) && lanes == VECTOR_MASK) {
    store_line(m, first);
    return true;
  }
  if (m->size != sizeof(u32)) return false;
  WordVector data = words_at(m->rows, first), mask = mask_of(lanes);
  if (is_line(m, first)) return try_masked_store(m, (WordVector *)address_of(m, first), data, mask);
  if (!is_flipped_line(m, first)) return false;
  WordVector order = words_at(m->offsets, first) >> 2;
  return try_masked_store(m, flipped_line(m, first), PERMUTED(data, order), PERMUTED(mask, order));
}

// Lanes store in order, so that the last of those with one address wins.
LANE_INLINE void store_quads(const Move *m, unsigned first) {
  union {
    WordVector v[QUAD_LANES];
    Quad quads[QUAD_LANES][QUADS];
  } all = {0};
  UNROLLED for (unsigned k = 0; k < m->count; k++) all.v[k] =
      *(const WordVector *)in_row(m, k, first);
  transpose(all.v);
  UNROLLED for (unsigned i = 0; i < NARROW_LANES; i++) {
    Quad quad = all.quads[i % QUAD_LANES][i / QUAD_LANES];
    __builtin_memcpy(address_of(m, first + i), &quad, m->count * sizeof(u32));
  }
}

LANE_INLINE void store_whole_vector(const Move *m, unsigned first) {
  if (m->count > 1 && m->size == sizeof(u32))
    store_quads(m, first);
  else
    UNROLLED for (unsigned i = 0; i < NARROW_LANES; i++) store_lane(m, first + i);
}

// A run's ends are copied in pieces that overlap, so that its length decides few branches.
LANE_INLINE void copy_run(char *to, const char *from, size_t bytes) {
#define COPY_ENDS(size)                                                                            \
  __builtin_memcpy(to, from, size),                                                                \
      __builtin_memcpy(to + bytes - (size), from + bytes - (size), size)
  for (; bytes > 64; bytes -= 32, to += 32, from += 32)
    *(EightWords *)to = *(const EightWords *)from;
  if (bytes >= 32)
    *(EightWords *)to = *(const EightWords *)from,
                 *(EightWords *)(to + bytes - 32) = *(const EightWords *)(from + bytes - 32);
  else if (bytes >= 16)
    COPY_ENDS(16);
  else if (bytes >= 8)
    COPY_ENDS(8);
  else
    COPY_ENDS(4);
#undef COPY_ENDS
}

// The active lanes at the edge of a tile, or in a block of an odd width, come in a few long runs.
LANE_INLINE bool try_storing_runs(const Move *m) {
  u32 active = m->active, starts = active & (m->starts | ~(active << 1));
  if (m->count > 1 || m->size < sizeof(u32) || lane_count(starts) * FEW_LANES > lane_count(active))
    return false;
  for (u32 ends = active & ~((active & ~starts) >> 1); starts;
       starts &= starts - 1, ends &= ends - 1) {
    unsigned first = first_lane(starts);
    copy_run(address_of(m, first), in_row(m, 0, first),
             (size_t)(first_lane(ends) + 1 - first) * m->size);
  }
  return true;
}

// Once some lanes are left to go one by one, so are all after them. One loop for those costs at
// most one mispredicted branch.
LANE_INLINE void store(const Move *m) {
  u32 left = m->active;
  if (lane_count(left) > FEW_LANES) {
    if (try_storing_runs(m)) return;
    FOR_EACH_VECTOR(first) {
      u32 lanes = vector_lanes(left, first);
      if (m->count > 1 || !try_storing_vector(m, first, lanes)) {
        if (lanes != VECTOR_MASK) break;
        store_whole_vector(m, first);
      }
      left &= ~((u32)VECTOR_MASK << first);
    }
  }
  FOR_EACH_LANE (lane, left) store_lane(m, lane);
}

// The low and the high words of a vector's worth of wide indices, less the lowest.
typedef struct {
  WordVector low, high;
} Distances;

LANE_INLINE Distances distances_of(const void *indices, bool wide, unsigned first, u64 lowest) {
  if (!wide) return (Distances){words_at(indices, first) - (u32)lowest, {0}};
  const Longs *halves = (const Longs *)((const u64 *)indices + first);
  WordVector x = (WordVector)(halves[0] - lowest), y = (WordVector)(halves[1] - lowest);
#define WORD(i) (2 * (i) + odd < NARROW_LANES ? x : y)[(2 * (i) + odd) % NARROW_LANES]
  WordVector words[2];
  UNROLLED for (unsigned odd = 0; odd < 2; odd++) words[odd] = (WordVector){EACH_NARROW_LANE(WORD)};
#undef WORD
  return (Distances){words[0], words[1]};
}

LANE_INLINE WordVector lesser(WordVector x, WordVector y) {
#if defined __AVX512F__
  return (WordVector)_mm512_min_epu32((__m512i)x, (__m512i)y);
#elif defined __AVX2__
  return (WordVector)_mm256_min_epu32((__m256i)x, (__m256i)y);
#else
  return blend((WordVector)(x < y), x, y);
#endif
}

// From the lanes that are in line with the first of their vector.
LANE_INLINE u32 starts_of(LaneFlags in_line) {
  u32 firsts = ALL_LANES / VECTOR_MASK, astray = ~lanes_of(in_line);
  return firsts | astray | astray << 1;
}

// Idle lanes keep their own offsets where those are in bounds, since they often complete a line.
LANE_INLINE s64 locate(const void *indices, s32 *offsets, u32 active, BoundsCheck *check,
                       bool wide) {
  if (!check->count) return -1;
  u32 scale = check->scale, misaligned = check->bytes - 1;
  WordVector highest = (WordVector){0} + (u32)(check->count - 1),
             line = lane_numbers() * check->bytes;
  LaneFlags good = {0}, in_line = {0};
  FOR_EACH_VECTOR(first) {
    Distances distances = distances_of(indices, wide, first, check->lowest);
    WordVector within = lesser(distances.low, highest), offset = within * scale;
    WordVector trouble = (within ^ distances.low) | distances.high | (offset & misaligned);
    good |= narrow_equal(trouble, (WordVector){0}, first);
    offset &= ~misaligned;
    in_line |= narrow_equal(offset - line, (WordVector){0} + offset[0], first);
    *(WordVector *)(offsets + first) = offset;
  }
  if (active & ~lanes_of(good)) return -1;
  if (~lanes_of(in_line) && offsets[first_lane(active)] != offsets[last_lane(active)])
    check->scattered_uses = SCATTERED_USES;
  return starts_of(in_line);
}

// A stack address has only 32 bits. Each word of all lanes is a row.
LANE_INLINE s64 locate_in_stack(const void *indices, s32 *offsets, u32 active, StackAccess access,
                                bool wide) {
  u32 misaligned = access.bytes - 1;
  LaneFlags good = {0}, in_line = {0};
  FOR_EACH_VECTOR(first) {
    WordVector wanted = distances_of(indices, wide, first, 0).low * access.scale + access.origin;
    WordVector within = lesser(wanted, (WordVector){0} + access.highest) & ~misaligned;
    good |= narrow_equal(within, wanted, first);
    in_line |= narrow_equal(within, (WordVector){0} + within[0], first);
    *(WordVector *)(offsets + first) =
        (within & ~3U) * WARP_LANES + (within & 3) + words_at(narrow_numbers, first) * sizeof(u32);
  }
  return active & ~lanes_of(good)
             ? -1
             : (s64)(access.bytes < sizeof(u32) ? ALL_LANES : starts_of(in_line));
}

#define DEFINE_LOCATORS(name, wide)                                                                \
  static s64 locate_##name(const void *indices, s32 *offsets, u32 active, BoundsCheck *check) {    \
    return locate(indices, offsets, active, check, wide);                                          \
  }                                                                                                \
  static s64 locate_in_stack_##name(const void *indices, s32 *offsets, u32 active,                 \
                                    StackAccess access) {                                          \
    return locate_in_stack(indices, offsets, active, access, wide);                                \
  }
DEFINE_LOCATORS(narrow, false)
DEFINE_LOCATORS(wide, true)

#define DEFINE_MOVER(kind, size, count)                                                            \
  MAY_RACE static void kind##_##size##x##count(char *at, const s32 *offsets, u32 starts,           \
                                               void *rows, u32 active) {                           \
    const Move move = {at, offsets, starts, active, rows, kind, size, count};                      \
    if ((kind) == MOVE_LOAD)                                                                       \
      load(&move);                                                                                 \
    else                                                                                           \
      store(&move);                                                                                \
  }
#define LIST_MOVER(kind, size, count) [kind][SIZE_CLASS(size)][(count)-1] = kind##_##size##x##count,

// clang-format off
#define EACH_STORED_FORM(X, kind) \
  X(kind, 1, 1) X(kind, 2, 1) X(kind, 4, 1) X(kind, 4, 2) X(kind, 4, 3) X(kind, 4, 4) \
  X(kind, 8, 1) X(kind, 8, 2) X(kind, 8, 4)
// clang-format on
// Only single words gain from being the block's own.
#define EACH_MOVER(X)                                                                              \
  EACH_STORED_FORM(X, MOVE_LOAD) EACH_STORED_FORM(X, MOVE_STORE) X(MOVE_STORE_OWN, 4, 1)

EACH_MOVER(DEFINE_MOVER)

const Movers SIMD_NAME(movers) = {
    .move = {EACH_MOVER(LIST_MOVER)},
    .locate = {locate_narrow, locate_wide},
    .locate_in_stack = {locate_in_stack_narrow, locate_in_stack_wide},
};

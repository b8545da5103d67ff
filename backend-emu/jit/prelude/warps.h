// How generated code reaches a warp's registers, its stack and memory.
//
// Names such as AT_FUEL are offsets in a Warp.
//
// The macros here never jump or return, so all control flow shows in the generated text. They may
// use a function's parameters (see FUNCTION), and within EACH_SLICE its `slice`.

enum { SLICES = WARP_LANES / LANES };

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define APART static __attribute__((noinline, unused))
#define UNROLLED _Pragma("GCC unroll 32")
#define ROLLED _Pragma("GCC unroll 1")
#define EACH_SLICE for (unsigned slice = 0; slice < SLICES; slice++)

#define IN_WARP(T, offset) (*(T *)((char *)w + (offset)))
#define ALIVE IN_WARP(u32, AT_ALIVE)
#define WAITING(number) ((u32 *)s)[number]
#define FRAME_BASE (*(u32 *)(IN_WARP(char *, AT_FRAME) + AT_FRAME_BASE))
#define WARP IN_WARP(u32, AT_INDEX)
#define SHARED_MEMORY (*(char **)(IN_WARP(char *, AT_BLOCK) + AT_SHARED))
#define BLOCK_INDEX(axis) ((u32 *)(IN_WARP(char *, AT_BLOCK) + AT_BLOCK_INDEX))[axis]
#define ROW(T, offset) (&IN_WARP(T, offset))
#define TABLE(T, offset) ((const T *)(b->tables + (offset)))
#define BY_SLICE(...)                                                                              \
  ({                                                                                               \
    static const s32 entries[] = {__VA_ARGS__};                                                    \
    entries[slice];                                                                                \
  })

// A call on the library, whose time --explain puts down to an operation.
#define ERRAND(position, ...)                                                                      \
  ({                                                                                               \
    *b->errand = position + 1;                                                                     \
    __VA_ARGS__;                                                                                   \
    *b->errand = 0;                                                                                \
  })

typedef Narrow UnalignedNarrow __attribute__((aligned(1)));
typedef WideHalf UnalignedWideHalf __attribute__((aligned(1)));

// Functions

#define FUNCTION(name)                                                                             \
  static NativeOutcome name(struct Warp *restrict w, Scalars *restrict s, NativeBlock *restrict b, \
                            u32 entry, u32 active, bool can_suspend)

typedef NativeOutcome CompiledCall(struct Warp *w, NativeBlock *b, u32 active);
#define DEFINE_CALL(number, words, masks)                                                          \
  APART NativeOutcome call##number(struct Warp *w, NativeBlock *b, u32 active) {                   \
    Scalars s[words + 1];                                                                          \
    __builtin_memset(s, 0, masks * sizeof(u32));                                                   \
    return function##number(w, s, b, 0, active, false);                                            \
  }

// The warp goes on from the next position once the block has passed the barrier.
LANE_INLINE void wait_at_barrier(struct Warp *w, u32 position, u32 active) {
  IN_WARP(u32, AT_NATIVE_BARRIER) = position;
  IN_WARP(u32, AT_NATIVE_ENTRY) = position + 1;
  IN_WARP(u32, AT_ACTIVE) = active;
}

LANE_INLINE bool is_suspended(NativeOutcome outcome) {
  return outcome == NATIVE_AT_BARRIER || outcome == NATIVE_AT_OTHER_BARRIER;
}

// An access that has failed its check. Its fusion or scalar loop starts again once the check is
// renewed, so that no other value has to be kept across the call.
typedef struct {
  u32 check;
  u64 index;
  s64 factor;
} CheckMiss;

#define RENEW(miss) b->renew_check(w, b, miss.check, miss.index, miss.factor, active)

// Scalar loops

enum { INDICES_AHEAD = 256, STREAM_AHEAD = 4096 }; // bytes

LANE_INLINE void prefetch_stream(const char *at) {
  __builtin_prefetch((const void *)((uintptr_t)at + STREAM_AHEAD));
}

// For x[indices[j]]: fetches the element of x that a later j will want. `at` points to indices[j].
LANE_INLINE void prefetch_through(const BoundsCheck *indices, u64 distance, const char *at,
                                  unsigned index_scale, const BoundsCheck *x, unsigned scale) {
  unsigned ahead = INDICES_AHEAD / index_scale;
  if (distance + ahead >= indices->count) return;
  u32 index = *(const u32 *)(at + ahead * index_scale);
  __builtin_prefetch((const void *)((uintptr_t)x->host + (u64)(u32)(index - x->lowest) * scale));
}

// Copies the active lanes of a result to its row.
#define DELIVER(Vector, row, result)                                                               \
  ROLLED EACH_SLICE ROW(Vector, row)[slice] =                                                      \
      merge_##Vector(active, slice, result[slice], ROW(Vector, row)[slice])

// Values

#define SAME(x, lane) x
#define BIT(x, lane) 1U << (lane)

// What is used most is a macro: inlining a function costs the compiler more than the operation.
#define same_Narrow(x) ((Narrow){0} + (u32)(x))
LANE_INLINE Wide same_Wide(u64 x) {
  WideHalf half = {EACH_OF_HALF(SAME, x, 0)};
  return (Wide){half, half};
}

#define plus_Narrow(x, y) ((x) + (y))
#define times_Narrow(x, factor) ((x) * (u32)(factor))
LANE_INLINE Wide plus_Wide(Wide x, Wide y) { return (Wide){x.low + y.low, x.high + y.high}; }
LANE_INLINE Wide times_Wide(Wide x, u64 factor) { return (Wide){x.low * factor, x.high * factor}; }

// The least and the most that a factor times a number in a range can be.
LANE_INLINE s64 least_product(s64 factor, s64 least, s64 most) {
  return factor * (factor < 0 ? most : least);
}
LANE_INLINE s64 most_product(s64 factor, s64 least, s64 most) {
  return least_product(factor, most, least);
}

#define EVEN(x, lane) 2 * (lane)
#define ODD(x, lane) 2 * (lane) + 1
#define PAIR(x, lane) lane, (lane) + LANES

LANE_INLINE Wide interleaved(Narrow low_words, Narrow high_words) {
  return (Wide){(WideHalf)SHUFFLED(low_words, high_words, EACH_OF_HALF(PAIR, 0, 0)),
                (WideHalf)SHUFFLED(low_words, high_words, EACH_OF_HALF(PAIR, 0, LANES / 2))};
}

// Each lane's number with some bits flipped.
#define flipped_Narrow(bits, slice)                                                                \
  (((Narrow){EACH_OF_SLICE(NUMBER, 0)} + slice * LANES) ^ (u32)(bits))
#define flipped_Wide(bits, slice) interleaved(flipped_Narrow(bits, slice), same_Narrow(0))

// Changes the places of a slice's lanes as those bits do.
#ifdef __clang__
#define flip(x, bits) __builtin_shufflevector(x, flipped_Narrow(bits, 0))
#else
#define flip(x, bits) __builtin_shuffle(x, flipped_Narrow(bits, 0))
#endif

#define WORDS_OF(x, which) SHUFFLED((Narrow)(x).low, (Narrow)(x).high, EACH_OF_SLICE(which, 0))

// Lanes

LANE_INLINE Narrow mask_of(u32 lanes, unsigned slice) {
  Narrow bits = (Narrow){EACH_OF_SLICE(BIT, 0)} << slice * LANES;
  return (Narrow)((same_Narrow(lanes) & bits) == bits);
}

#define blend_Narrow(mask, x, y) (((x) & (mask)) | ((y) & ~(mask)))

LANE_INLINE Wide blend_Wide(Narrow mask, Wide x, Wide y) {
  Wide wide = interleaved(mask, mask);
  return (Wide){blend_Narrow(wide.low, x.low, y.low), blend_Narrow(wide.high, x.high, y.high)};
}

// `x` in some lanes of the slice, and `y` in the others.
#if LANES == 16 && defined __clang__
#define X86_MERGE(kind, lanes, x, y) __builtin_ia32_select##kind##_512(lanes, x, y)
#elif LANES == 16
#define X86_MERGE(kind, lanes, x, y) __builtin_ia32_blendm##kind##_512_mask(y, x, lanes)
#endif
#define TO_SIGN(bits, lane) bits - 1 - (lane)

LANE_INLINE Narrow merge_Narrow(u32 lanes, unsigned slice, Narrow x, Narrow y) {
#if LANES == 16
  return (Narrow)X86_MERGE(ps, (u16)(lanes >> slice * LANES), (Vector_f32)x, (Vector_f32)y);
#elif LANES == 8
  Narrow signs = same_Narrow(lanes) << ((Narrow){EACH_OF_SLICE(TO_SIGN, 32)} - slice * LANES);
  return (Narrow)__builtin_ia32_blendvps256((Vector_f32)y, (Vector_f32)x, (Vector_f32)signs);
#else
  return blend_Narrow(mask_of(lanes, slice), x, y);
#endif
}

// `first` is the number of the half's first lane.
LANE_INLINE WideHalf merge_half(u32 lanes, unsigned first, WideHalf x, WideHalf y) {
#if LANES == 16
  return (WideHalf)X86_MERGE(pd, (u8)(lanes >> first), (Vector_f64)x, (Vector_f64)y);
#elif LANES == 8
  WideHalf signs = (WideHalf)same_Narrow(lanes)
                   << ((WideHalf){EACH_OF_HALF(TO_SIGN, 64, 0)} - first);
  return (WideHalf)__builtin_ia32_blendvpd256((Vector_f64)y, (Vector_f64)x, (Vector_f64)signs);
#else
  Narrow bits = (Narrow){1, 1, 2, 2} << first;
  return blend_Narrow((WideHalf)((same_Narrow(lanes) & bits) == bits), x, y);
#endif
}

LANE_INLINE Wide merge_Wide(u32 lanes, unsigned slice, Wide x, Wide y) {
  return (Wide){merge_half(lanes, slice * LANES, x.low, y.low),
                merge_half(lanes, slice * LANES + LANES / 2, x.high, y.high)};
}

// A loop that is written for a whole warp declares its own `is_whole`.
enum { is_whole = false };
#define MERGE(Vector, x, y) __builtin_choose_expr(is_whole, x, merge_##Vector(active, slice, x, y))

LANE_INLINE u32 true_lanes(const Narrow *row) {
  u32 lanes = 0;
  UNROLLED EACH_SLICE lanes |= signs(row[slice]) << slice * LANES;
  return lanes;
}

// The lanes of an affine value that are below a bound, above it or at it. Adding the top bit to
// both makes signed numbers compare as unsigned ones.
#define DEFINE_COMPARISON(name, operator)                                                          \
  APART u32 lanes_##name##_u32(const u32 *pattern, u32 base, u32 bound) {                          \
    u32 lanes = 0;                                                                                 \
    UNROLLED EACH_SLICE lanes |=                                                                   \
        signs((Narrow)(((const Narrow *)pattern)[slice] + base operator bound)) << slice * LANES;  \
    return lanes;                                                                                  \
  }                                                                                                \
  APART u32 lanes_##name##_u64(const u64 *pattern, u64 base, u64 bound) {                          \
    u32 lanes = 0;                                                                                 \
    ROLLED FOR_ALL_LANES (lane) lanes |= (u32)(pattern[lane] + base operator bound) << lane;       \
    return lanes;                                                                                  \
  }
DEFINE_COMPARISON(below, <)
DEFINE_COMPARISON(above, >)
DEFINE_COMPARISON(at, ==)

// The address that all active lanes have, or 0.
APART u64 common_address(const u64 *row, u32 active) {
  u64 address = row[first_lane(active)];
  u32 same = 0;
  UNROLLED EACH_SLICE {
    Wide difference = ((const Wide *)row)[slice];
    difference = (Wide){difference.low ^ address, difference.high ^ address};
    same |= signs((Narrow)((WORDS_OF(difference, EVEN) | WORDS_OF(difference, ODD)) == 0))
            << slice * LANES;
  }
  return active & ~same ? 0 : address;
}

APART u32 lanes_named(const u32 *masks, u32 active) {
  u32 named = 0;
  FOR_EACH_LANE (lane, active) named |= masks[lane];
  return named;
}

// Has the interpreter's handlers do one operation on rows.
LANE_INLINE bool run_steps(struct Warp *w, const NativeBlock *b, u32 position, u32 active) {
  typedef const void *OpaqueHandler(struct Warp *, const void *);
  const void *step = b->steps_at[position];
  IN_WARP(u32, AT_ACTIVE) = active;
  ERRAND(position, do step = (*(OpaqueHandler *const *)step)(w, step); while (step > END_OF_STEPS));
  return step;
}

// Memory. A line is a slice's worth of neighbouring elements, and a point is one for all.

// gcc goes between bytes and words lane by lane, unless it is shown the step between.
#define BY_WAY_OF_SHORTS(x, Vector)                                                                \
  __builtin_convertvector(__builtin_convertvector(x, VECTOR_OF(u16, 2 * LANES)), Vector)

typedef VECTOR_OF(u8, LANES) LineOfBytes __attribute__((aligned(1)));
typedef VECTOR_OF(u16, 2 * LANES) LineOfShorts __attribute__((aligned(1)));

// It also takes four instructions to widen a line, where one would do.
#if LANES == 16 && !defined __clang__
#define X86_LINE(kind, x)                                                                          \
  ((Narrow)__builtin_ia32_pmovzx##kind##d512_mask(x, (VECTOR_OF(int, 64)){0}, -1))
#define line_u8(at) X86_LINE(b, REINTERPRET(char, *(const LineOfBytes *)(at)))
#define line_u16(at) X86_LINE(w, REINTERPRET(short, *(const LineOfShorts *)(at)))
#elif LANES == 8 && !defined __clang__
#define line_u8(at)                                                                                \
  ((Narrow)__builtin_ia32_pmovzxbd256(                                                             \
      (VECTOR_OF(char, 16))(VECTOR_OF(u64, 16)){(u64) * (const LineOfBytes *)(at)}))
#define line_u16(at)                                                                               \
  ((Narrow)__builtin_ia32_pmovzxwd256(REINTERPRET(short, *(const LineOfShorts *)(at))))
#else
#define line_u8(at) BY_WAY_OF_SHORTS(*(const LineOfBytes *)(at), Narrow)
#define line_u16(at) __builtin_convertvector(*(const LineOfShorts *)(at), Narrow)
#endif
#define line_u32(at) (*(const UnalignedNarrow *)(at))
#define line_u64(at)                                                                               \
  ((Wide){((const UnalignedWideHalf *)(at))[0], ((const UnalignedWideHalf *)(at))[1]})

#define point_u8(at) same_Narrow(*(const u8 *)(at))
#define point_u16(at) same_Narrow(*(const u16 *)(at))
#define point_u32(at) same_Narrow(*(const u32 *)(at))
#define point_u64(at) same_Wide(*(const u64 *)(at))

// A pointer whose loads a compiler cannot move out of a loop.
#define UNHOISTED(at)                                                                              \
  ({                                                                                               \
    char *hidden = at;                                                                             \
    if (!__builtin_constant_p(slice)) __asm__ volatile("" : "+r"(hidden));                         \
    hidden;                                                                                        \
  })

#define put_u8(at, x) *(LineOfBytes *)(at) = BY_WAY_OF_SHORTS(x, LineOfBytes)
#define put_u16(at, x) *(LineOfShorts *)(at) = __builtin_convertvector(x, LineOfShorts)
#define put_u32(at, x) *(UnalignedNarrow *)(at) = x
#define put_u64(at, x)                                                                             \
  ((UnalignedWideHalf *)(at))[0] = x.low, ((UnalignedWideHalf *)(at))[1] = x.high

// Some lanes of a line of words. Without AVX-512 the others are written back, which is harmless
// only in a block's own memory.
#if LANES == 16
#define put_active(at, x)                                                                          \
  __builtin_ia32_storedqusi512_mask((void *)(at), REINTERPRET(int, x),                             \
                                    (u16)(active >> slice * LANES))
#else
#define put_active(at, x) put_u32(at, merge_Narrow(active, slice, x, line_u32(at)))
#endif

// In a loop the next access is mostly as far from this one as this is from the last.
LANE_INLINE s64 distance_ahead(BoundsCheck *check, const char *at) {
  enum { STEPS_AHEAD = 4 };
  u64 step = (uintptr_t)at - check->last;
  check->last = (uintptr_t)at;
  return (s64)(STEPS_AHEAD * step);
}

#define PREFETCH(at, offset) __builtin_prefetch((const void *)((uintptr_t)(at) + (u64)(offset)))

// The stack, in which each word of all lanes is a row

LANE_INLINE bool fits_stack(u64 offset, unsigned bytes, u32 in_use) {
  return in_use >= bytes && offset <= in_use - bytes && offset % bytes == 0;
}

#define WORDS_AT(stack, offset) ((Narrow *)(stack + ((offset) & ~3ULL) * WARP_LANES))[slice]

LANE_INLINE u32 field_of(unsigned size) { return ~0U >> (32 - 8 * size); }
LANE_INLINE u32 shift_of(u64 offset) { return 8 * (offset & 3); }

#define LOAD_LOCAL_4(stack, offset) WORDS_AT(stack, offset)
#define LOAD_LOCAL_8(stack, offset)                                                                \
  interleaved(WORDS_AT(stack, offset), WORDS_AT(stack, offset + 4))
#define LOAD_FIELD(stack, offset, size)                                                            \
  (WORDS_AT(stack, offset) >> shift_of(offset) & field_of(size))
#define LOAD_LOCAL_1(stack, offset) LOAD_FIELD(stack, offset, 1)
#define LOAD_LOCAL_2(stack, offset) LOAD_FIELD(stack, offset, 2)

// `lanes` is ALL or ACTIVE.
#define IN_ALL(x, y) x
#define IN_ACTIVE(x, y) merge_Narrow(active, slice, x, y)
#define STORE_LOCAL_4(stack, offset, x, lanes)                                                     \
  WORDS_AT(stack, offset) = IN_##lanes(x, WORDS_AT(stack, offset))
#define STORE_LOCAL_8(stack, offset, x, lanes)                                                     \
  {                                                                                                \
    Wide wide = x;                                                                                 \
    STORE_LOCAL_4(stack, offset, WORDS_OF(wide, EVEN), lanes);                                     \
    STORE_LOCAL_4(stack, offset + 4, WORDS_OF(wide, ODD), lanes);                                  \
  }
#define STORE_FIELD(stack, offset, x, lanes, size)                                                 \
  STORE_LOCAL_4(stack, offset,                                                                     \
                blend_Narrow(field_of(size) << shift_of(offset), (x) << shift_of(offset),          \
                             WORDS_AT(stack, offset)),                                             \
                lanes)
#define STORE_LOCAL_1(stack, offset, x, lanes) STORE_FIELD(stack, offset, x, lanes, 1)
#define STORE_LOCAL_2(stack, offset, x, lanes) STORE_FIELD(stack, offset, x, lanes, 2)

// One lane's part, in a scalar loop. `own` is its word of the frame's first row.
#define OWN(T, own, offset)                                                                        \
  (*(T *)(own + ((offset) & ~3U) * WARP_LANES + (sizeof(T) < 4 ? (offset)&3 : 0)))
#define GET_OWN_1(own, offset) OWN(u8, own, offset)
#define GET_OWN_2(own, offset) OWN(u16, own, offset)
#define GET_OWN_4(own, offset) OWN(u32, own, offset)
#define GET_OWN_8(own, offset) (OWN(u32, own, offset) | (u64)OWN(u32, own, offset + 4) << 32)
#define SET_OWN_1(own, offset, x) OWN(u8, own, offset) = x
#define SET_OWN_2(own, offset, x) OWN(u16, own, offset) = x
#define SET_OWN_4(own, offset, x) OWN(u32, own, offset) = x
#define SET_OWN_8(own, offset, x)                                                                  \
  OWN(u32, own, offset) = x, OWN(u32, own, offset + 4) = (u64)x >> 32

// `bytes` are those of one lane.
APART void copy_rows(Narrow *to, const Narrow *from, u32 bytes) {
  for (u32 i = 0; i < bytes / sizeof(u32) * SLICES; i += SLICES) {
    UNROLLED EACH_SLICE to[i + slice] = from[i + slice];
    __asm__ volatile("" ::: "memory"); // or it would become a call of memcpy
  }
}

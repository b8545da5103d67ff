// Generated code works on a slice of a warp at a time: LANES lanes, which fill one vector register
// at 32 bits each. This gives the words of isa/simple.h their meaning for such vectors.
//
// Compilers mishandle vectors that are wider than the CPU's, so 64-bit values are two halves, and
// an operation that has any is done a half at a time.

#define VECTOR_OF(T, bytes) __typeof__(T __attribute__((vector_size(bytes))))
#define LANES_OF(x) (sizeof(x) / sizeof((x)[0]))

typedef VECTOR_OF(u32, 4 * LANES) Narrow;
typedef VECTOR_OF(u32, 2 * LANES) NarrowHalf;
typedef VECTOR_OF(u64, 4 * LANES) WideHalf;
typedef VECTOR_OF(f32, 4 * LANES) Vector_f32;
typedef VECTOR_OF(f64, 4 * LANES) Vector_f64;
typedef struct {
  WideHalf low, high;
} Wide;

#if LANES == 4
#define EACH_OF_HALF(f, x, from) f(x, from), f(x, from + 1)
#elif LANES == 8
#define EACH_OF_HALF(f, x, from) f(x, from), f(x, from + 1), f(x, from + 2), f(x, from + 3)
#else
#define EACH_OF_HALF(f, x, from)                                                                   \
  f(x, from), f(x, from + 1), f(x, from + 2), f(x, from + 3), f(x, from + 4), f(x, from + 5),      \
      f(x, from + 6), f(x, from + 7)
#endif
#define EACH_OF_SLICE(f, x) EACH_OF_HALF(f, x, 0), EACH_OF_HALF(f, x, LANES / 2)
#define ELEMENT(x, lane) (x)[lane]
#define NUMBER(x, lane) (lane)

#if __has_builtin(__builtin_shufflevector)
#define SHUFFLED __builtin_shufflevector
#define HALF_OF(x, from) __builtin_shufflevector(x, x, EACH_OF_HALF(NUMBER, 0, from))
#define JOINED(low, high) __builtin_shufflevector(low, high, EACH_OF_SLICE(NUMBER, 0))
#else
#define SHUFFLED(x, y, ...) __builtin_shuffle(x, y, (Narrow){__VA_ARGS__})
#define HALF_OF(x, from) ((NarrowHalf){EACH_OF_HALF(ELEMENT, x, from)})
#define JOINED(low, high) ((Narrow){EACH_OF_HALF(ELEMENT, low, 0), EACH_OF_HALF(ELEMENT, high, 0)})
#endif

// Types narrower than a lane are held extended to 32 bits, as C's promotions would have them.
#define HELD_pred s32
#define HELD_u8 u32
#define HELD_s8 s32
#define HELD_u16 u32
#define HELD_s16 s32
#define HELD_u32 u32
#define HELD_s32 s32
#define HELD_f32 f32
#define HELD_u64 u64
#define HELD_s64 s64
#define HELD_f64 f64

#define REINTERPRET(T, x) ((VECTOR_OF(T, sizeof(x)))(x))
#define EXTENDED(T, x, unused_bits)                                                                \
  (REINTERPRET(T, REINTERPRET(u32, x) << unused_bits) >> unused_bits)
#define TRIM_pred(x) x
#define TRIM_u8(x) (x & 0xff)
#define TRIM_s8(x) EXTENDED(s32, x, 24)
#define TRIM_u16(x) (x & 0xffff)
#define TRIM_s16(x) EXTENDED(s32, x, 16)
#define TRIM_u32(x) x
#define TRIM_s32(x) x
#define TRIM_f32(x) x
#define TRIM_u64(x) x
#define TRIM_s64(x) x
#define TRIM_f64(x) x

#undef AS
#undef BITS_OF
#undef OF_BITS
#undef PICK
#undef KEEP_IF
#undef PRODUCT
#undef HIGH_PRODUCT
#undef LESSER
#undef GREATER
#undef WHOLE
#undef COUNT_ONES
#undef LEADING_ZEROS
#undef FUSED
#undef ROOT

#define PLAINLY(T, x) __builtin_convertvector(x, VECTOR_OF(T, LANES_OF(x) * sizeof(T)))

// gcc takes four instructions for a conversion that changes the size, where one would do. It does
// not fold the builtins, so constants go the plain way.
#if LANES > 4 && !defined __clang__
#if LANES == 16
#define X86_WIDENED(name, To, x) __builtin_ia32_##name##512_mask(x, (VECTOR_OF(To, 64)){0}, -1)
#define X86_DOUBLES(x) __builtin_ia32_cvtps2pd512_mask(x, (Vector_f64){0}, -1, 4)
#else
#define X86_WIDENED(name, To, x) __builtin_ia32_##name##256(x)
#define X86_DOUBLES(x) __builtin_ia32_cvtps2pd256(x)
#endif
#define DEFINE_WIDENING(To, From, widened)                                                         \
  LANE_INLINE WideHalf To##_from_##From(const void *half) {                                        \
    VECTOR_OF(From, 2 * LANES) x = *(const VECTOR_OF(From, 2 * LANES) *)half;                      \
    return __builtin_constant_p(x) ? (WideHalf)PLAINLY(To, x) : (WideHalf)widened;                 \
  }
DEFINE_WIDENING(s64, s32, X86_WIDENED(pmovsxdq, long long, x))
DEFINE_WIDENING(s64, u32, X86_WIDENED(pmovzxdq, long long, (VECTOR_OF(int, 2 * LANES)) x))
DEFINE_WIDENING(f64, s32, X86_WIDENED(cvtdq2pd, f64, x))
DEFINE_WIDENING(f64, f32, X86_DOUBLES(x))

#define EVEN(x, lane) (2 * (lane))
LANE_INLINE NarrowHalf truncated(const void *wide) {
  Narrow x = *(const Narrow *)wide;
  x = SHUFFLED(x, x, EACH_OF_HALF(EVEN, 0, 0), EACH_OF_HALF(EVEN, 0, 0));
  return HALF_OF(x, 0);
}

// clang-format off
#define CONVERT(T, x) CONVERT_TO(T, x)
#define CONVERT_TO(T, x) \
  WITH(result, _Generic(x[0], SHORT_CUTS_##T(x) default: PLAINLY(T, x)), REINTERPRET(T, result))
#define SHORT_CUTS_s64(x) s32: s64_from_s32(&x), u32: s64_from_u32(&x),
#define SHORT_CUTS_s32(x) s64: truncated(&x), u64: truncated(&x),
#define SHORT_CUTS_f64(x) s32: f64_from_s32(&x), f32: f64_from_f32(&x),
// clang-format on
#define SHORT_CUTS_f32(x)
#define SHORT_CUTS_u64 SHORT_CUTS_s64
#define SHORT_CUTS_u32 SHORT_CUTS_s32
#define AS_MASK(Mask, x)                                                                           \
  WITH(truths, x,                                                                                  \
       __builtin_choose_expr(sizeof((*(Mask *)0)[0]) == 8, CONVERT(s64, truths),                   \
                             CONVERT(s32, truths)))
#else
#define CONVERT PLAINLY
#define AS_MASK(Mask, x) __builtin_convertvector(x, Mask)
#endif

#define AS(T, x) WITH(converted, WITH(source, x, CONVERT(HELD_##T, source)), TRIM_##T(converted))
#define BITS_OF(T, x) WITH(number, x, REINTERPRET(T##_lane, number))
#define OF_BITS(T, x) WITH(bits, x, TRIM_##T(REINTERPRET(HELD_##T, bits)))
#define KEEP_IF(condition, x) PICK(condition, x, 0)

// Either choice may be a plain number. Subtracting zero makes a vector of it, and keeps its sign.
#define PICK(condition, x, y)                                                                      \
  ({                                                                                               \
    typedef __typeof__((x) + (y)) Result;                                                          \
    typedef __typeof__((Result){0} == (Result){0}) Mask;                                           \
    Mask mask = (Mask)AS_MASK(Mask, condition);                                                    \
    (Result)((mask & (Mask)((x) - (Result){0})) | (~mask & (Mask)((y) - (Result){0})));            \
  })
#define SPREAD(T, x) ((x) - (Vector_##T){0})

// AVX2 cannot multiply 64-bit numbers, and gcc does not see that these have only 32.
#if LANES == 8 && !defined __clang__
#define PRODUCT(T, x, y) PRODUCT_##T(AS(T, x), AS(T, y))
#define PRODUCT_s32(x, y) (x * y)
#define PRODUCT_u32(x, y) (x * y)
#define X86_PRODUCT(T, kind, x, y)                                                                 \
  ((VECTOR_OF(T, 32))__builtin_ia32_pmul##kind##256((VECTOR_OF(int, 32))x, (VECTOR_OF(int, 32))y))
#define PRODUCT_s64(x, y) X86_PRODUCT(s64, dq, x, y)
#define PRODUCT_u64(x, y) X86_PRODUCT(u64, udq, x, y)
#else
#define PRODUCT(T, x, y) (AS(T, x) * AS(T, y))
#endif

// Pairs of lanes serve as 64-bit numbers, for the even lanes' products and then for the odd ones'.
#if LANES == 8 && !defined __clang__
#define EVEN_LANES_u64(x) REINTERPRET(u64, x)
#define EVEN_LANES_s64(x) REINTERPRET(s64, x)
#else
#define EVEN_LANES_u64(x) ((WideHalf)(x)&0xffffffff)
#define EVEN_LANES_s64(x) (REINTERPRET(s64, (WideHalf)(x) << 32) >> 32)
#endif
#define EVEN_PRODUCTS(T, x, y) ((WideHalf)PRODUCT(T, EVEN_LANES_##T(x), EVEN_LANES_##T(y)))
#define HIGH_OF_EITHER(x, lane) ((lane) % 2 ? LANES + (lane) : (lane) + 1)
#ifdef __aarch64__ // which cannot multiply 64-bit numbers
#define NEON_s64 "s"
#define NEON_u64 "u"
#define HIGH_PRODUCT(T, x, y)                                                                      \
  ({                                                                                               \
    Narrow first, last;                                                                            \
    __asm__(NEON_##T "mull %0.2d, %1.2s, %2.2s" : "=w"(first) : "w"(x), "w"(y));                   \
    __asm__(NEON_##T "mull2 %0.2d, %1.4s, %2.4s" : "=w"(last) : "w"(x), "w"(y));                   \
    SHUFFLED(first, last, 1, 3, 5, 7);                                                             \
  })
#else
#define HIGH_PRODUCT(T, x, y)                                                                      \
  SHUFFLED((Narrow)EVEN_PRODUCTS(T, x, y),                                                         \
           (Narrow)EVEN_PRODUCTS(T, (WideHalf)(x) >> 32, (WideHalf)(y) >> 32),                     \
           EACH_OF_SLICE(HIGH_OF_EITHER, 0))
#endif

#define COUNT_ONES(x)                                                                              \
  STEPS(LET(ones, x); ones -= ones >> 1 & 0x55555555;                                              \
        ones = (ones & 0x33333333) + (ones >> 2 & 0x33333333);                                     \
        ((ones + (ones >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24)

// From a float's exponent. Clearing the bit after the leading one keeps that from rounding up.
#define LEADING_ZEROS(x)                                                                           \
  STEPS(LET(word, x);                                                                              \
        LET(exponent, BITS_OF(f32, AS(f32, AS(s32, word & ~(word >> 1))) + 0.5F) >> 23);           \
        KEEP_IF(AS(s32, word) >= 0, 158 - exponent))

#define FUSED(T, x, y, z) fused_vector_##T(SPREAD(T, x), SPREAD(T, y), SPREAD(T, z))
#define ROOT(T, x) root_vector_##T(x)
#define WHOLE(T, x, direction) WITH(unrounded, x, WHOLE_BODY(T, unrounded, direction))

// The builtins of x86 spare us immintrin.h, which takes longer to compile than a kernel does.
#define X86_KIND_f32 ps
#define X86_KIND_f64 pd
#define X86(name, T, ...) X86_OF_KIND(name, X86_KIND_##T, __VA_ARGS__)
#define X86_OF_KIND(name, kind, ...) X86_##name(kind, __VA_ARGS__)
#if LANES == 16
#define X86_WHOLE(kind, x, mode) __builtin_ia32_rndscale##kind##_mask(x, mode, x, -1, 4)
#define X86_EXTREME(kind, which, x, y) __builtin_ia32_##which##kind##512_mask(x, y, x, -1, 4)
#define X86_FUSED(kind, x, y, z) __builtin_ia32_vfmadd##kind##512_mask(x, y, z, -1, 4)
#ifdef __clang__
#define X86_ROOT(kind, x) __builtin_ia32_sqrt##kind##512(x, 4)
#else
#define X86_ROOT(kind, x) __builtin_ia32_sqrt##kind##512_mask(x, x, -1, 4)
#endif
#elif LANES == 8
#define X86_WHOLE(kind, x, mode) __builtin_ia32_round##kind##256(x, mode)
#define X86_EXTREME(kind, which, x, y) __builtin_ia32_##which##kind##256(x, y)
#define X86_FUSED(kind, x, y, z) __builtin_ia32_vfmadd##kind##256(x, y, z)
#define X86_ROOT(kind, x) __builtin_ia32_sqrt##kind##256(x)
#else
#define X86_EXTREME(kind, which, x, y) __builtin_ia32_##which##kind(x, y)
#define X86_FUSED(kind, x, y, z) __builtin_ia32_vfmadd##kind(x, y, z)
#define X86_ROOT(kind, x) __builtin_ia32_sqrt##kind(x)
#endif

// arm_neon.h is as slow, and its builtins differ between compilers.
#define NEON_ps ".4s"
#define NEON_pd ".2d"

#define BY_LANE(x, result)                                                                         \
  for (unsigned lane = 0; lane < LANES_OF(x); lane++) x[lane] = result;                            \
  return x

#if __has_builtin(__builtin_elementwise_fma)
#define FUSED_BODY(T, kind) return __builtin_elementwise_fma(x, y, z)
#elif defined __FMA__
#define FUSED_BODY(T, kind) return X86_FUSED(kind, x, y, z)
#elif defined __aarch64__
#define FUSED_BODY(T, kind)                                                                        \
  __asm__("fmla %0" NEON_##kind ", %1" NEON_##kind ", %2" NEON_##kind : "+w"(z) : "w"(x), "w"(y)); \
  return z
#else
#define FUSED_BODY(T, kind) BY_LANE(x, fused_##T(x[lane], y[lane], z[lane]))
#endif

#if __has_builtin(__builtin_elementwise_sqrt)
#define ROOT_BODY(T, kind) return __builtin_elementwise_sqrt(x)
#elif defined __SSE2__
#define ROOT_BODY(T, kind) return X86_ROOT(kind, x)
#elif defined __aarch64__
#define ROOT_BODY(T, kind)                                                                         \
  __asm__("fsqrt %0" NEON_##kind ", %1" NEON_##kind : "=w"(x) : "w"(x));                           \
  return x
#else
#define ROOT_BODY(T, kind) BY_LANE(x, root_##T(x[lane]))
#endif

// An entry that goes by halves has vectors of f32 that are too short for a builtin.
#define AS_FULL(T, x) __builtin_choose_expr(sizeof(x) == sizeof(Vector_##T), x, (Vector_##T){0})
#define PICKED(sign, x, y) PICK(x sign y, x, y)
#if defined __SSE2__ && !defined __clang__
#define BEYOND(T, sign, which, x, y)                                                               \
  __builtin_choose_expr(sizeof(x) == sizeof(Vector_##T),                                           \
                        X86(EXTREME, T, which, AS_FULL(T, x), AS_FULL(T, y)), PICKED(sign, x, y))
#else
#define BEYOND(T, sign, which, x, y) PICKED(sign, x, y)
#endif
#define WITH_BOTH(x, y, result) STEPS(LET(one, x); LET(other, (y) - (__typeof__(one)){0}); result)
#define LESSER(T, x, y) WITH_BOTH(x, y, BEYOND(T, <, min, one, other))
#define GREATER(T, x, y) WITH_BOTH(x, y, BEYOND(T, >, max, one, other))

// For each direction: x86's mode, NEON's letter and clang's name.
#define DIRECTION_rint(f) f(8, "n", roundeven)
#define DIRECTION_floor(f) f(9, "m", floor)
#define DIRECTION_ceil(f) f(10, "p", ceil)
#define DIRECTION_trunc(f) f(11, "z", trunc)
#define X86_MODE(mode, letter, name) mode
#define NEON_LETTER(mode, letter, name) letter
#define CLANG_BUILTIN(mode, letter, name) __builtin_elementwise_##name
#define NEON_f32 NEON_ps
#define NEON_f64 NEON_pd
#if LANES > 4 && __has_builtin(__builtin_elementwise_roundeven)
#define WHOLE_BODY(T, x, direction) DIRECTION_##direction(CLANG_BUILTIN)(x)
#elif LANES > 4
#define WHOLE_BODY(T, x, direction) X86(WHOLE, T, x, DIRECTION_##direction(X86_MODE))
#elif defined __aarch64__
#define WHOLE_BODY(T, x, direction)                                                                \
  STEPS(__asm__("frint" DIRECTION_##direction(NEON_LETTER) " %0" NEON_##T ", %1" NEON_##T          \
                : "=w"(x)                                                                          \
                : "w"(x));                                                                         \
        x)
#else
#define WHOLE_BODY(T, x, direction)                                                                \
  STEPS(for (unsigned lane = 0; lane < LANES_OF(x); lane++) x[lane] = direction##_##T(x[lane]); x)
#endif

#define DEFINE_FLOAT_WORDS(T, kind)                                                                \
  LANE_INLINE Vector_##T fused_vector_##T(Vector_##T x, Vector_##T y, Vector_##T z) {              \
    FUSED_BODY(T, kind);                                                                           \
  }                                                                                                \
  LANE_INLINE Vector_##T root_vector_##T(Vector_##T x) { ROOT_BODY(T, kind); }
DEFINE_FLOAT_WORDS(f32, ps)
DEFINE_FLOAT_WORDS(f64, pd)

// The CPU's own conversions take and give f16 packed together.
#if LANES > 4 || defined __aarch64__
typedef VECTOR_OF(short, 2 * LANES) Packed;

LANE_INLINE Vector_f32 unpack_f16(Packed packed) {
#if LANES == 16
  return __builtin_ia32_vcvtph2ps512_mask(packed, (Vector_f32){0}, -1, 4);
#elif LANES == 8
  Vector_f32 x; // not every clang has a builtin for this
  __asm__("vcvtph2ps %1, %0" : "=x"(x) : "x"(packed));
  return x;
#else
  Vector_f32 x;
  __asm__("fcvtl %0.4s, %1.4h" : "=w"(x) : "w"(packed));
  return x;
#endif
}

LANE_INLINE Packed pack_f16(Vector_f32 x) {
#if LANES == 16
  return __builtin_ia32_vcvtps2ph512_mask(x, 0, (Packed){0}, -1);
#elif LANES == 8
  return __builtin_ia32_vcvtps2ph256(x, 0);
#else
  Packed packed;
  __asm__("fcvtn %0.4h, %1.4s" : "=w"(packed) : "w"(x));
  return packed;
#endif
}

// gcc would convert each half of an AVX2 vector by itself.
#if LANES == 8 && !defined __clang__
#define LOW_HALVES(x)                                                                              \
  STEPS(VECTOR_OF(int, 32) words = REINTERPRET(int, (x)&0xffff); __builtin_ia32_packusdw128(       \
            __builtin_ia32_si_si256(words), __builtin_ia32_vextractf128_si256(words, 1)))
#define IN_LANES(packed) ((Narrow)__builtin_ia32_pmovzxwd256(packed))
#else
#define LOW_HALVES(x) __builtin_convertvector(x, Packed)
#define IN_LANES(packed) __builtin_convertvector((VECTOR_OF(u16, 2 * LANES))(packed), Narrow)
#endif

#undef WIDE_f16
#undef NARROW_f16
#undef ROUNDED_f16
#define WIDE_f16(h) unpack_f16(LOW_HALVES(h))
#define NARROW_f16(x) PICK((x) != (x), HALF_NAN, IN_LANES(pack_f16(x)))
#define ROUNDED_f16(x) unpack_f16(pack_f16(x))
#endif

// An operation's result, as the bits that lanes hold.
#define RESULT(T, expression) BITS_OF(T, AS(T, expression))

// A bit for each true predicate.
LANE_INLINE u32 signs(Narrow x) {
#if LANES == 16
  return (u16)__builtin_ia32_cvtd2mask512(REINTERPRET(int, x));
#elif LANES == 8
  return (u32)__builtin_ia32_movmskps256((Vector_f32)x);
#elif defined __SSE2__
  return (u32)__builtin_ia32_movmskps((Vector_f32)x);
#elif defined __aarch64__
  __asm__("addv %s0, %1.4s" : "=w"(x) : "w"(x & (Narrow){1, 2, 4, 8}));
  return x[0];
#else
  x &= (Narrow){1, 2, 4, 8};
  return x[0] | x[1] | x[2] | x[3];
#endif
}

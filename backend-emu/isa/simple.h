// The words that SIMPLE entries are written in, besides C's operators.
//
// Such an entry also compiles with whole vectors for operands, once jit/prelude/vectors.h has given
// the first group of words their meaning for those. So its operands are never converted silently,
// and a comparison's result is only combined with another by & and |, or passed as a condition.
#ifndef CUEMU_ISA_SIMPLE_H
#define CUEMU_ISA_SIMPLE_H

#include "backend-emu/isa/lane.h"

#define AS(T, x) ((T)(x))
#define BITS_OF(T, x) bits_of_##T(x)
#define OF_BITS(T, x) T##_of_bits(x)
#define PICK(condition, x, y) ((condition) ? (x) : (y))
#define KEEP_IF(condition, x) ((x) & -(__typeof__(x))(condition))
#define PRODUCT(T, x, y) ((T)(x) * (T)(y))             // of factors that are half as wide as T
#define HIGH_PRODUCT(T, x, y) (PRODUCT(T, x, y) >> 32) // likewise, where T has 64 bits
#define LESSER(T, x, y) ((x) < (y) ? (x) : (y))        // of floats, as is the next
#define GREATER(T, x, y) ((x) > (y) ? (x) : (y))
#define WHOLE(T, x, direction) direction##_##T(x)
#define COUNT_ONES(x) ((u32)__builtin_popcount(x)) // of 32 bits, as is the next
#define LEADING_ZEROS(x) leading_zeros(x)
#define FUSED(T, x, y, z) fused_##T(x, y, z)
#define ROOT(T, x) root_##T(x)

LANE_INLINE f32 fused_f32(f32 x, f32 y, f32 z) { return __builtin_fmaf(x, y, z); }
LANE_INLINE f64 fused_f64(f64 x, f64 y, f64 z) { return __builtin_fma(x, y, z); }
LANE_INLINE f32 root_f32(f32 x) { return __builtin_sqrtf(x); }
LANE_INLINE f64 root_f64(f64 x) { return __builtin_sqrt(x); }
LANE_INLINE u32 leading_zeros(u32 x) { return x ? (u32)__builtin_clz(x) : 32; }

#define DEFINE_WHOLE(function)                                                                     \
  LANE_INLINE f32 function##_f32(f32 x) { return __builtin_##function##f(x); }                     \
  LANE_INLINE f64 function##_f64(f64 x) { return __builtin_##function(x); }
DEFINE_WHOLE(rint)
DEFINE_WHOLE(trunc)
DEFINE_WHOLE(floor)
DEFINE_WHOLE(ceil)

// Words nest, so naming an operand several times would make the text grow exponentially. These give
// it a name. STEPS holds statements, and has the value of the last.
#define LET(name, x) __auto_type name = (x)
#define STEPS(...) ({ __VA_ARGS__; })
#define WITH(name, x, result) STEPS(LET(name, x); result)

// What every single-precision operation of a GPU gives for "not a number".
#define CANONICAL_NAN 0x7fffffffU

#define SIGN_f32 (1U << 31)
#define SIGN_f64 (1ULL << 63)
#define SMALLEST_NORMAL_f32 0x1p-126F
#define SMALLEST_NORMAL_f64 0x1p-1022

#define NOT(condition) ((condition) == 0)
#define LOW_ONES(count) (KEEP_IF((count) < 32, 1U << ((count)&31)) - 1)
#define MAGNITUDE(T, x) OF_BITS(T, BITS_OF(T, x) & ~SIGN_##T)
#define SIGNED_ZERO(T, x) OF_BITS(T, BITS_OF(T, x) & SIGN_##T)
#define FLUSHED(T, x) PICK(MAGNITUDE(T, x) < SMALLEST_NORMAL_##T, SIGNED_ZERO(T, x), x)

// These ignore a NaN, and put -0 below +0. LESSER and GREATER give y unless x is beyond it, so with
// most constants for y the compiler leaves nothing else.
#define EXTREME(T, x, y, BEYOND, x_zero, y_zero)                                                   \
  STEPS(LET(x_bits, BITS_OF(T, x)); LET(y_bits, BITS_OF(T, y));                                    \
        PICK(((y) != (y)) | ((x_bits == (x_zero)) & (y_bits == (y_zero))), x, BEYOND(T, x, y)))
#define LEAST(T, x, y) EXTREME(T, x, y, LESSER, SIGN_##T, 0)
#define GREATEST(T, x, y) EXTREME(T, x, y, GREATER, 0, SIGN_##T)

// A GPU flushes a result that is still subnormal after rounding to a full 24 bits. `twice` is the
// result computed at double the size, where it keeps all 24.
#define ZERO_IF_TINY(result, twice)                                                                \
  PICK((MAGNITUDE(f32, result) == 0x1p-126F) & (MAGNITUDE(f32, twice) < 0x1p-125F),                \
       SIGNED_ZERO(f32, result), result)

#endif

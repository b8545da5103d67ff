// Between single precision and the two 16-bit formats, in the words of simple.h. A 16-bit number is
// the low half of a u32. Narrowing rounds to nearest, and gives the GPU's one NaN. Where the CPU
// converts f16, jit/prelude/vectors.h replaces WIDE_f16, NARROW_f16 and ROUNDED_f16.
#ifndef CUEMU_ISA_HALF_H
#define CUEMU_ISA_HALF_H

#include "backend-emu/isa/simple.h"

#define HALF_NAN 0x7fffU
#define HALF_SIGN 0x8000U
#define F16_INFINITY 0x7c00U
#define F16_SMALLEST_NORMAL 0x400U
#define F16_REBIAS (112U << 23)

// No step makes a subnormal float, which would be slow.
#define WIDE_F16_MAGNITUDE(h)                                                                      \
  PICK((h) < F16_SMALLEST_NORMAL, BITS_OF(f32, AS(f32, AS(s32, h)) * 0x1p-24F),                    \
       PICK((h) < F16_INFINITY, ((h) << 13) + F16_REBIAS, (h) << 13 | 0x7f800000U))
#define WIDE_f16(h) OF_BITS(f32, WIDE_F16_MAGNITUDE((h)&HALF_NAN) | ((h)&HALF_SIGN) << 16)
#define WIDE_bf16(h) OF_BITS(f32, (h) << 16)

#define SHIFT_TO_NEAREST(bits, count)                                                              \
  (((bits) + ((1U << (count)) / 2 - 1) + ((bits) >> (count)&1)) >> (count))

// For a subnormal result, adding 0.5 rounds it and leaves its multiple of 2^-24 in the lowest bits.
#define NARROW_F16_MAGNITUDE(x)                                                                    \
  PICK((x) < 0x1p-14F, BITS_OF(f32, (x) + 0.5F) - 0x3f000000U,                                     \
       PICK((x) < 0x1p16F, SHIFT_TO_NEAREST(BITS_OF(f32, x) - F16_REBIAS, 13), F16_INFINITY))
#define NARROW_f16(x)                                                                              \
  PICK((x) != (x), HALF_NAN,                                                                       \
       NARROW_F16_MAGNITUDE(MAGNITUDE(f32, x)) | (BITS_OF(f32, x) >> 16 & HALF_SIGN))
#define ROUNDED_f16(x) WITH(nearest, NARROW_f16(x), WIDE_f16(nearest))

// The upper half is the result. The lower is left for a compiler to drop, if it is widened again.
#define NEAREST_bf16(x)                                                                            \
  PICK((x) != (x), HALF_NAN << 16, BITS_OF(f32, x) + 0x7fff + (BITS_OF(f32, x) >> 16 & 1))
#define NARROW_bf16(x) (NEAREST_bf16(x) >> 16)

// The bits of x y + z, rounded to odd, for numbers whose product needs no rounding. So the
// usual way to find the error of a sum serves. That gives a NaN if the sum is not finite.
#define FUSED_TO_ODD(x, y, z)                                                                      \
  STEPS(LET(sum, FUSED(f32, x, y, z)); LET(product, sum - (z));                                    \
        LET(error, FUSED(f32, x, y, -product) + ((z) - (sum - product)));                          \
        LET(inwards, BITS_OF(f32, sum) - ((BITS_OF(f32, sum) ^ BITS_OF(f32, error)) >> 31));       \
        PICK(MAGNITUDE(f32, error) > 0, inwards | 1, BITS_OF(f32, sum)))

// Likewise for a double. A NaN keeps its sign and payload.
#define FLOAT_TO_ODD(x)                                                                            \
  STEPS(LET(nearest, BITS_OF(f32, AS(f32, x))); LET(size, MAGNITUDE(f64, AS(f64, AS(f32, x))));    \
        PICK(size > MAGNITUDE(f64, x), (nearest - 1) | 1,                                          \
             PICK(size < MAGNITUDE(f64, x), nearest | 1, nearest)))

#define DEFINE_UPDATE(name, T, expression)                                                         \
  LANE_INLINE u32 name##_of_##T(u32 a, u32 b) {                                                    \
    f32 x = WIDE_##T(a), y = WIDE_##T(b), result = expression;                                     \
    return NARROW_##T(result);                                                                     \
  }
#define DEFINE_UPDATES(T)                                                                          \
  DEFINE_UPDATE(add, T, x + y)                                                                     \
  DEFINE_UPDATE(min, T, LEAST(f32, x, y)) DEFINE_UPDATE(max, T, GREATEST(f32, x, y))
DEFINE_UPDATES(f16)
DEFINE_UPDATES(bf16)

#define NAN_8_BIT 0x7fU

// e4m3 is read as an f16 whose exponent has one bit less. It has no infinity.
#define WIDE_e4m3(bits)                                                                            \
  WITH(half, ((bits)&0x80) << 8 | ((bits)&0x7f) << 7,                                              \
       PICK(((bits)&0x7f) == NAN_8_BIT, __builtin_nanf(""), WIDE_f16(half) * 256))

// Adding a power of two leaves a subnormal's multiple of the smallest number in the lowest bits.
#define NEAREST_8_BIT_FLOAT(x, fraction_bits)                                                      \
  STEPS(const u32 dropped = 23 - (fraction_bits), rebias = (128 - (64U >> (fraction_bits))) << 23; \
        const u32 smallest_normal = rebias + (1U << 23),                                           \
        power = smallest_normal + (dropped << 23);                                                 \
        LET(size, BITS_OF(f32, x) & ~SIGN_f32);                                                    \
        LET(nearest, PICK(size < smallest_normal,                                                  \
                          BITS_OF(f32, MAGNITUDE(f32, x) + f32_of_bits(power)) - power,            \
                          SHIFT_TO_NEAREST(size - rebias, dropped)));                              \
        PICK((x) != (x), NAN_8_BIT, nearest | (BITS_OF(f32, x) >> 24 & 0x80)))

#endif

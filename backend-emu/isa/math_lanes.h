// The most used math functions, without branches or tables, so that a loop over lanes vectorises.
//
// Each is defined for any bits, and fuses only where it says so, so every build gives the same
// result. Idle lanes often hold small integers, which read as denormals and make some processors a
// hundred times slower; arguments too small to matter are therefore zeroed before any arithmetic.
// Polynomials are minimax fits over the stated ranges. tests/unit/math_test.c has the error bounds.
#ifndef CUEMU_ISA_MATH_LANES_H
#define CUEMU_ISA_MATH_LANES_H

#include "backend-emu/isa/lane.h"

#define MATH_SIGN 0x80000000u
#define MATH_INFINITY 0x7f800000u
#define MATH_SMALLEST_NORMAL 0x00800000u

// Adding one of these rounds to an integer, and leaves it in the low bits of the sum.
#define MATH_ROUNDER_F32 0x1.8p23f
#define MATH_ROUNDER_F64 0x1.8p52

// c0 + c1 x + c2 x^2 + ..., by Horner's rule.
#define MATH_POLY2(fma, x, c0, c1) fma(x, c1, c0)
#define MATH_POLY3(fma, x, c0, ...) fma(x, MATH_POLY2(fma, x, __VA_ARGS__), c0)
#define MATH_POLY4(fma, x, c0, ...) fma(x, MATH_POLY3(fma, x, __VA_ARGS__), c0)
#define MATH_POLY5(fma, x, c0, ...) fma(x, MATH_POLY4(fma, x, __VA_ARGS__), c0)
#define MATH_POLY6(fma, x, c0, ...) fma(x, MATH_POLY5(fma, x, __VA_ARGS__), c0)
#define MATH_POLY7(fma, x, c0, ...) fma(x, MATH_POLY6(fma, x, __VA_ARGS__), c0)
#define MATH_POLY8(fma, x, c0, ...) fma(x, MATH_POLY7(fma, x, __VA_ARGS__), c0)
#define MATH_POLY9(fma, x, c0, ...) fma(x, MATH_POLY8(fma, x, __VA_ARGS__), c0)
#define MATH_POLY10(fma, x, c0, ...) fma(x, MATH_POLY9(fma, x, __VA_ARGS__), c0)
#define MATH_POLY11(fma, x, c0, ...) fma(x, MATH_POLY10(fma, x, __VA_ARGS__), c0)
#define MATH_POLY_F32(terms, ...) MATH_POLY##terms(__builtin_fmaf, __VA_ARGS__)
#define MATH_POLY_F64(terms, ...) MATH_POLY##terms(__builtin_fma, __VA_ARGS__)

// Masks, where a conditional expression would tempt the compiler to move work under a branch.
LANE_INLINE f32 math_pick(bool first, f32 a, f32 b) {
  u32 mask = -(u32)first;
  return f32_of_bits((bits_of_f32(a) & mask) | (bits_of_f32(b) & ~mask));
}
LANE_INLINE f64 math_pick_f64(bool first, f64 a, f64 b) {
  u64 mask = -(u64)first;
  return f64_of_bits((bits_of_f64(a) & mask) | (bits_of_f64(b) & ~mask));
}

// Truth values are int, to be combined with & and | and no branch. math_size orders
// as |x| does, with NaN above infinity.
LANE_INLINE s32 math_size(f32 x) { return (s32)(bits_of_f32(x) & ~MATH_SIGN); }
LANE_INLINE int math_below(f32 x, f32 limit) { return math_size(x) < math_size(limit); }
LANE_INLINE int math_is_nan(f32 x) { return math_size(x) > (s32)MATH_INFINITY; }
LANE_INLINE f32 math_flip(f32 x, u32 sign) {
  return f32_of_bits(bits_of_f32(x) ^ (sign & MATH_SIGN));
}
LANE_INLINE f32 math_nan_if(bool invalid, f32 x) {
  return math_pick(invalid, f32_of_bits(0x7fffffff), x);
}
LANE_INLINE f32 math_zero_below(f32 x, f32 limit) { return math_pick(math_below(x, limit), 0, x); }

// |x|, or the limit if that is less or x is NaN.
LANE_INLINE f32 math_capped(f32 x, f32 limit) {
  return f32_of_bits((u32)(math_below(x, limit) ? math_size(x) : math_size(limit)));
}

// Exponentials

// x 2^k, where `rounded` is k + MATH_ROUNDER_F32. Two steps, so that it can overflow and underflow.
LANE_INLINE f32 math_scale(f32 x, f32 rounded) {
  u32 k = bits_of_f32(rounded), half = k >> 1;
  return x * f32_of_bits((half + 127) << 23) * f32_of_bits((k - half + 127) << 23);
}

// For 2^-40 < |x| < 104, or zero.
LANE_INLINE f32 math_exp_in_range(f32 x) {
  f32 rounded = __builtin_fmaf(x, 1.44269502f, MATH_ROUNDER_F32), k = rounded - MATH_ROUNDER_F32;
  f32 r = __builtin_fmaf(k, 1.90465421e-09f, __builtin_fmaf(k, -0.693147182f, x));
  f32 p = MATH_POLY_F32(7, r, 1.0f, 1.0f, 0.49999994f, 0.166665196f, 0.0416682437f, 0.00836884044f,
                        0.00138230005f);
  return math_scale(p, rounded);
}

// An exponential's result, given what it is if x is in range.
LANE_INLINE f32 math_exp_or_limit(f32 x, bool in_range, f32 value) {
  f32 limit = math_pick((s32)bits_of_f32(x) < 0, 0, f32_of_bits(MATH_INFINITY));
  return math_nan_if(math_is_nan(x), math_pick(in_range, value, limit));
}

LANE_INLINE f32 math_expf(f32 x) {
  bool in_range = math_below(x, 104);
  f32 safe = math_pick(in_range, math_zero_below(x, 0x1p-40f), 0);
  return math_exp_or_limit(x, in_range, math_exp_in_range(safe));
}

LANE_INLINE f32 math_ex2f(f32 x) {
  bool in_range = math_below(x, 150);
  f32 safe = math_pick(in_range, math_zero_below(x, 0x1p-40f), 0);
  f32 rounded = safe + MATH_ROUNDER_F32, r = safe - (rounded - MATH_ROUNDER_F32);
  f32 p = MATH_POLY_F32(7, r, 1.0f, 0.693147182f, 0.240226462f, 0.0555035882f, 0.00961866509f,
                        0.00133913034f, 0.000152859808f);
  return math_exp_or_limit(x, in_range, math_scale(p, rounded));
}

// 2^x to 34 bits, then rounded, so that results which are floats come out exactly. x is not NaN.
LANE_INLINE f32 math_exp2_wide(f64 x) {
  x = x > -160 ? x : -160;
  x = x < 160 ? x : 160;
  f64 rounded = x + MATH_ROUNDER_F64, r = x - (rounded - MATH_ROUNDER_F64);
  f64 p = MATH_POLY_F64(8, r, 1.0, 0.69314718070466297, 0.24022651066673936, 0.055504103656727893,
                        0.0096180381190489588, 0.0013333935268065047, 0.00015466759807227561,
                        1.5196114029865413e-05);
  return (f32)f64_of_bits(bits_of_f64(p) + (bits_of_f64(rounded) << 52));
}

LANE_INLINE f32 math_exp10f(f32 x) {
  bool in_range = math_below(x, 46);
  f32 safe = math_pick(in_range, math_zero_below(x, 0x1p-40f), 0);
  return math_exp_or_limit(x, in_range, math_exp2_wide(safe * 3.3219280948873622));
}

// Logarithms

// |x| is (1 + fraction) 2^exponent, with 1 + fraction between the square roots of 1/2 and 2.
typedef struct {
  f32 fraction, exponent;
} MathSplit;

LANE_INLINE MathSplit math_split(f32 x) {
  const u32 root_half = 0x3f3504f3;
  s32 size = math_size(x);
  bool denormal = size < (s32)MATH_SMALLEST_NORMAL;
  u32 normal = bits_of_f32(math_pick(denormal, (f32)size, f32_of_bits((u32)size))) - root_half;
  s32 exponent = ((s32)normal >> 23) - (149 & -(s32)denormal);
  return (MathSplit){f32_of_bits((normal & 0x7fffff) + root_half) - 1, (f32)exponent};
}

// log(1 + f) - f, for a fraction of math_split.
LANE_INLINE f32 math_log_rest(f32 f) {
  return f * f *
         MATH_POLY_F32(9, f, -0.499999881f, 0.333333254f, -0.250016004f, 0.20002f, -0.166087627f,
                       0.141812205f, -0.132446915f, 0.129084811f, -0.0762282237f);
}

// A logarithm's result, given what it is if x is positive and finite.
LANE_INLINE f32 math_log_or_limit(f32 x, f32 value) {
  value = math_pick(bits_of_f32(x) == MATH_INFINITY, x, value);
  value = math_nan_if(bits_of_f32(x) > MATH_INFINITY, value);
  return math_pick(math_size(x) == 0, f32_of_bits(MATH_SIGN | MATH_INFINITY), value);
}

LANE_INLINE f32 math_logf(f32 x) {
  MathSplit s = math_split(x);
  f32 rest = __builtin_fmaf(s.exponent, -1.90465421e-09f, math_log_rest(s.fraction));
  return math_log_or_limit(x, __builtin_fmaf(s.exponent, 0.693147182f, s.fraction + rest));
}

LANE_INLINE f32 math_lg2f(f32 x) {
  MathSplit s = math_split(x);
  f32 rest = __builtin_fmaf(math_log_rest(s.fraction), 1.44269502f, s.fraction * 1.92596303e-08f);
  return math_log_or_limit(x, s.exponent + __builtin_fmaf(s.fraction, 1.44269502f, rest));
}

// The base-2 logarithm to 36 bits, as an odd series in (m - 1) / (m + 1).
LANE_INLINE f64 math_log2_wide(f64 fraction, f64 exponent) {
  f64 t = fraction / (fraction + 2), square = t * t;
  f64 p = MATH_POLY_F64(5, square, 2.8853900817902018, 0.96179667320088968, 0.57708361143992715,
                        0.41167114221859596, 0.34075922605955911);
  return __builtin_fma(t, p, exponent);
}

LANE_INLINE f32 math_log10f(f32 x) {
  MathSplit s = math_split(x);
  return math_log_or_limit(x, (f32)(math_log2_wide(s.fraction, s.exponent) * 0.3010299956639812));
}

LANE_INLINE f32 math_powf(f32 x, f32 y) {
  // Finite stand-ins give the right limits: a huge logarithm for 0 and infinity, a huge even y for
  // infinity, and a small fraction for a denormal y.
  bool zero = math_size(x) == 0, ordinary = !zero & (math_size(x) < (s32)MATH_INFINITY);
  MathSplit s = math_split(x);
  f32 exponent = math_pick(ordinary, s.exponent, math_pick(zero, -0x1p100f, 0x1p100f));
  f32 size =
      math_pick(math_below(y, 0x1p-60f) & (math_size(y) != 0), 0x1p-60f, math_capped(y, 0x1p100f));
  f32 value =
      math_exp2_wide(math_flip(size, bits_of_f32(y)) * math_log2_wide(s.fraction, exponent));

  bool whole = __builtin_truncf(size) == size, even = __builtin_truncf(size / 2) == size / 2;
  value = math_flip(value, bits_of_f32(x) & -(u32)(whole & !even));
  bool invalid = (math_is_nan(x) & (math_size(y) != 0)) |
                 (math_is_nan(y) & (bits_of_f32(x) != bits_of_f32(1))) |
                 (ordinary & ((s32)bits_of_f32(x) < 0) & !whole);
  return math_nan_if(invalid, value);
}

// Trigonometry

// An angle is quadrant pi/2 + r, with |r| about pi/4 at most; these are the sine and cosine of r.
typedef struct {
  f32 sine, cosine;
  u32 quadrant;
} MathAngle;

// Below this, sin x, tan x and tanh x round to x, and cos x to 1.
#define MATH_TINY_ANGLE 0x1p-13f

// Accurate for |x| <= 65536. The device's header sends larger angles to double precision.
LANE_INLINE MathAngle math_reduce_angle(f32 x) {
  x = math_zero_below(x, MATH_TINY_ANGLE);
  f32 rounded = __builtin_fmaf(x, 0.636619772f, MATH_ROUNDER_F32), k = rounded - MATH_ROUNDER_F32;
  f32 r = __builtin_fmaf(k, -1.57079637f, x);
  r = __builtin_fmaf(k, 1.71512451e-15f, __builtin_fmaf(k, 4.37113883e-08f, r));
  f32 square = r * r;
  f32 odd = MATH_POLY_F32(3, square, -0.166666538f, 0.00833211001f, -0.000195085624f);
  f32 cosine =
      MATH_POLY_F32(5, square, 1.0f, -0.5f, 0.0416666456f, -0.00138873013f, 2.4430683e-05f);
  return (MathAngle){__builtin_fmaf(r * square, odd, r), cosine, bits_of_f32(rounded)};
}

LANE_INLINE f32 math_shifted_sine(f32 x, u32 quarter_turns) {
  MathAngle angle = math_reduce_angle(x);
  u32 quadrant = angle.quadrant + quarter_turns;
  f32 value = math_flip(math_pick(quadrant & 1, angle.cosine, angle.sine), quadrant << 30);
  return math_nan_if(!math_below(x, 0x1p22f), value);
}

LANE_INLINE f32 math_sinf(f32 x) {
  return math_pick(math_below(x, MATH_TINY_ANGLE), x, math_shifted_sine(x, 0));
}

LANE_INLINE f32 math_cosf(f32 x) { return math_shifted_sine(x, 1); }

LANE_INLINE f32 math_tanf(f32 x) {
  MathAngle angle = math_reduce_angle(x);
  bool odd = angle.quadrant & 1;
  f32 value = math_pick(odd, -angle.cosine, angle.sine) / math_pick(odd, angle.sine, angle.cosine);
  return math_pick(math_below(x, MATH_TINY_ANGLE), x, math_nan_if(!math_below(x, 0x1p22f), value));
}

// Like the GPU's approximations, takes whole turns off a large angle in single precision only.
LANE_INLINE f32 math_roughly_reduced(f32 x) {
  f32 turns = math_zero_below(x, 65536) * 0.159154943f;
  return math_pick(math_below(x, 65536), x, (turns - __builtin_truncf(turns)) * 6.28318531f);
}

LANE_INLINE f32 math_sinf_approx(f32 x) { return math_sinf(math_roughly_reduced(x)); }
LANE_INLINE f32 math_cosf_approx(f32 x) { return math_cosf(math_roughly_reduced(x)); }

// The angle in the first octant, then its reflections. In double, no ratio of floats is a denormal.
LANE_INLINE f32 math_atan2f(f32 y, f32 x) {
  bool steep = math_below(x, y);
  f32 small = __builtin_fabsf(math_pick(steep, x, y)),
      large = __builtin_fabsf(math_pick(steep, y, x));
  bool infinite = math_size(small) >= (s32)MATH_INFINITY;
  f64 t =
      (f64)math_pick(infinite, 1, small) / math_pick(infinite | (math_size(large) == 0), 1, large);
  f64 square = t * t;
  f64 p = MATH_POLY_F64(11, square, -0.33333332233038215, 0.19999932096283268, -0.14284249255906681,
                        0.11095189538664701, -0.089887319415780417, 0.072692099725733372,
                        -0.054701244364630877, 0.034700782584278986, -0.0164685806400457,
                        0.0049981101166298525, -0.00071108612503610873);
  bool left = (s32)bits_of_f32(x) < 0;
  f64 quarter_turns = math_pick(steep, 1, math_pick(left, 2, 0));
  f64 direction = math_pick(steep != left, -1, 1);
  f64 angle =
      __builtin_fma(direction, __builtin_fma(t * square, p, t), quarter_turns * 1.5707963267948966);
  return math_nan_if(math_is_nan(x) | math_is_nan(y), math_flip((f32)angle, bits_of_f32(y)));
}

// Sigmoids: a polynomial near zero, and an exponential approach to one beyond it

LANE_INLINE f32 math_tanhf(f32 x) {
  f32 size = math_zero_below(math_capped(x, 10), MATH_TINY_ANGLE), square = size * size;
  f32 odd = MATH_POLY_F32(6, square, -0.333333164f, 0.133327261f, -0.053895276f, 0.0214609914f,
                          -0.00767159462f, 0.00174550107f);
  f32 far = 1 - 2 / (math_exp_in_range(2 * size) + 1);
  f32 value = math_pick(math_below(x, 0.75f), __builtin_fmaf(size * square, odd, size), far);
  value = math_pick(math_below(x, MATH_TINY_ANGLE), x, math_flip(value, bits_of_f32(x)));
  return math_nan_if(math_is_nan(x), value);
}

LANE_INLINE f32 math_erff(f32 x) {
  f32 size = math_capped(x, 4), normal = math_zero_below(size, 0x1p-126f);
  f32 a = math_zero_below(size, 0x1p-20f), square = a * a;
  f32 slope = MATH_POLY_F32(7, square, 0.128379166f, -0.376126289f, 0.112836182f, -0.026855126f,
                            0.00519073382f, -0.000803076138f, 7.92036808e-05f);
  f32 decay = MATH_POLY_F32(7, a, -0.128697217f, -0.634958088f, -0.106549405f, 0.0240257289f,
                            -0.00376474485f, 0.000352348026f, -1.41349101e-05f);
  f32 far = 1 - math_exp_in_range(__builtin_fmaf(a, decay, -a));
  f32 value = math_pick(math_below(x, 1), __builtin_fmaf(normal, slope, normal), far);

  // A denormal's bits are proportional to it, so scale those.
  s32 units = math_size(x) & (s32)(MATH_SMALLEST_NORMAL - 1);
  f32 denormal = f32_of_bits((u32)(units + (s32)__builtin_fmaf((f32)units, 0.128379166f, 0.5f)));
  value = math_pick(math_below(x, 0x1p-126f), denormal, value);
  return math_nan_if(math_is_nan(x), math_flip(value, bits_of_f32(x)));
}

// Double precision, by the same methods

LANE_INLINE s64 math_size_f64(f64 x) { return (s64)bits_of_f64(__builtin_fabs(x)); }
LANE_INLINE int math_below_f64(f64 x, f64 limit) { return math_size_f64(x) < math_size_f64(limit); }

// A number as a sum, of which the second term is much the smaller.
typedef struct {
  f64 head, tail;
} MathSum;

// e^x / 2^k for |x| < 746, where k is left in the low bits of `whole`.
LANE_INLINE MathSum math_exp_fraction(f64 x, u64 *whole) {
  f64 safe = math_pick_f64(math_below_f64(x, 0x1p-80), 0, x);
  f64 rounded = __builtin_fma(safe, 1.4426950408889634, MATH_ROUNDER_F64),
      k = rounded - MATH_ROUNDER_F64;
  f64 r = __builtin_fma(k, -0.69314718055994529, safe), lost = k * -2.3190468138462996e-17,
      sum = r + lost;
  f64 p = MATH_POLY_F64(10, sum, 0.50000000000000111, 0.16666666666666419, 0.041666666666526263,
                        0.0083333333334900585, 0.0013888888944657912, 0.0001984126951726839,
                        2.4801492017380304e-05, 2.7557575688664636e-06, 2.7630642068115107e-07,
                        2.5003823490553526e-08);
  *whole = bits_of_f64(rounded);
  f64 head = 1 + r;
  return (MathSum){head, (1 - head) + r + __builtin_fma(sum * sum, p, lost)};
}

// Adding in two parts rounds correctly nearly always, as the host's exp does.
LANE_INLINE f64 math_exp(f64 x) {
  bool in_range = math_below_f64(x, 746);
  u64 whole;
  MathSum fraction = math_exp_fraction(math_pick_f64(in_range, x, 0), &whole);
  f64 value = fraction.head + fraction.tail;
  u64 half = whole >> 1;
  value = value * f64_of_bits((half + 1023) << 52) * f64_of_bits((whole - half + 1023) << 52);
  f64 limit = math_pick_f64((s64)bits_of_f64(x) < 0, 0, __builtin_inf());
  return math_pick_f64(math_below_f64(__builtin_inf(), x), x,
                       math_pick_f64(in_range, value, limit));
}

// For a positive, finite x.
LANE_INLINE MathSum math_log_sum(f64 x) {
  const u64 root_half = 0x3fe6a09e667f3bcd, fraction_bits = 0xfffffffffffff;
  // AVX2 cannot convert 64-bit integers, but one that is or-ed into 2^52 needs only a subtraction.
  u64 size = (u64)math_size_f64(x), two_52 = bits_of_f64(0x1p52);
  bool denormal = math_below_f64(x, 0x1p-1022);
  f64 normal = math_pick_f64(denormal, f64_of_bits((size & fraction_bits) | two_52) - 0x1p52,
                             f64_of_bits(size));
  u64 shifted = bits_of_f64(normal) + (bits_of_f64(1) - root_half);
  f64 exponent = f64_of_bits(shifted >> 52 | two_52) -
                 math_pick_f64(denormal, 0x1p52 + 1023 + 1074, 0x1p52 + 1023);
  f64 f = f64_of_bits((shifted & fraction_bits) + root_half) - 1;

  // log(1 + f) is 2 t + t^3 p(t^2) for t = f / (2 + f), and 2 t is f - t f.
  f64 t = f / (2 + f), square = t * t;
  f64 p = MATH_POLY_F64(7, square, 0.66666666666667351, 0.39999999999409858, 0.28571428743495902,
                        0.22222198454861644, 0.18183570732816817, 0.1531387987889585,
                        0.14797725396473896);
  f64 rest = __builtin_fma(t, __builtin_fma(square, p, -f), exponent * 2.3190468138462996e-17);
  f64 head = __builtin_fma(exponent, 0.69314718055994529, f);
  return (MathSum){head, __builtin_fma(exponent, 0.69314718055994529, -head) + f + rest};
}

// The natural logarithm times a factor.
LANE_INLINE f64 math_scaled_log(f64 x, MathSum factor) {
  MathSum log = math_log_sum(x);
  f64 value = log.head + log.tail;
  if (factor.head != 1) {
    f64 rest = __builtin_fma(log.head - value + log.tail, factor.head, value * factor.tail);
    value = __builtin_fma(value, factor.head, rest);
  }
  value = math_pick_f64(math_below_f64(x, __builtin_inf()), value, x);
  value = math_pick_f64((s64)bits_of_f64(x) < 0, __builtin_nan(""), value);
  return math_pick_f64(math_size_f64(x) == 0, -__builtin_inf(), value);
}

LANE_INLINE f64 math_log(f64 x) { return math_scaled_log(x, (MathSum){1, 0}); }
LANE_INLINE f64 math_log2(f64 x) {
  return math_scaled_log(x, (MathSum){1.4426950408889634, 2.0355273740931033e-17});
}
LANE_INLINE f64 math_log10(f64 x) {
  return math_scaled_log(x, (MathSum){0.43429448190325182, 1.0983196502167651e-17});
}

// t / (t + 2) for t = e^2|x| - 1, with each rounding but the last made good.
LANE_INLINE f64 math_tanh(f64 x) {
  bool tiny = math_below_f64(x, 0x1p-28) | math_below_f64(__builtin_inf(), x);
  f64 size = math_pick_f64(tiny | !math_below_f64(x, 20), 20, __builtin_fabs(x));
  u64 whole;
  MathSum fraction = math_exp_fraction(2 * size, &whole);
  f64 power = f64_of_bits((whole + 1023) << 52), head = fraction.head * power - 1,
      tail = fraction.tail * power;
  f64 t = head + tail, t_rest = head - t + tail, below = t + 2,
      below_rest = t - (below - 2) + t_rest;
  f64 inverse = 1 / below, ratio = t * inverse;
  f64 rest = __builtin_fma(-ratio, below, t) + __builtin_fma(-ratio, below_rest, t_rest);
  return math_pick_f64(tiny, x, __builtin_copysign(__builtin_fma(rest, inverse, ratio), x));
}

// Sines and their kin. These are not left to a vector math library: glibc's are three units off,
// and CUDA promises two. They are accurate only for moderate angles.
LANE_INLINE int math_is_moderate(f64 x) { return math_below_f64(x, 0x1p31); }

typedef struct {
  f64 sine, cosine;
  f64 sine_error, cosine_error; // what their last rounding took
  u64 quadrant;
} MathAngle64;

// The angle is that many quarter turns, plus r, plus what r had no room for.
LANE_INLINE MathAngle64 math_angle(u64 quadrant, f64 r, f64 rest) {
  f64 small = math_pick_f64(math_below_f64(r, 0x1p-80), 0, r), square = small * small;
  f64 odd =
      MATH_POLY_F64(6, square, -0.16666666666666666, 0.008333333333330948, -0.00019841269836758213,
                    2.755731610236554e-06, -2.5051131806051286e-08, 1.5918126488531496e-10);
  f64 even = MATH_POLY_F64(7, square, -0.5, 0.041666666666666664, -0.0013888888888887398,
                           2.4801587298765462e-05, -2.755731727161287e-07, 2.0876146244035124e-09,
                           -1.1382630669902987e-11);
  f64 beyond_r = __builtin_fma(small * square, odd, rest), sine = r + beyond_r;
  f64 beyond_one = __builtin_fma(square, even, -small * rest), cosine = 1 + beyond_one;
  return (MathAngle64){sine, cosine, r - sine + beyond_r, 1 - cosine + beyond_one, quadrant};
}

// Of |x|, or of zero if that is too small to matter. The first product is taken off exactly.
LANE_INLINE MathAngle64 math_reduce_radians(f64 x) {
  f64 size = math_pick_f64(math_below_f64(x, 0x1p-80), 0, __builtin_fabs(x));
  f64 rounded = __builtin_fma(size, 0.63661977236758138, MATH_ROUNDER_F64),
      k = rounded - MATH_ROUNDER_F64;
  f64 head = __builtin_fma(k, -1.5707963267948966, size), tail = k * 6.123233995736766e-17,
      r = head - tail;
  f64 rest = (head - r - tail) - __builtin_fma(k, 6.123233995736766e-17, -tail);
  return math_angle(bits_of_f64(rounded), r, __builtin_fma(k, 1.4973849048591698e-33, rest));
}

LANE_INLINE MathAngle64 math_reduce_half_turns(f64 x) {
  f64 size = __builtin_fabs(x), rounded = __builtin_fma(size, 2, MATH_ROUNDER_F64);
  f64 part = __builtin_fma(rounded - MATH_ROUNDER_F64, -0.5, size), r = part * 3.1415926535897931;
  return math_angle(
      bits_of_f64(rounded), r,
      __builtin_fma(part, 1.2246467991473532e-16, __builtin_fma(part, 3.1415926535897931, -r)));
}

LANE_INLINE f64 math_flip_f64(f64 x, u64 sign) {
  return f64_of_bits(bits_of_f64(x) ^ (sign & 1ULL << 63));
}

LANE_INLINE f64 math_if_odd(u64 n, f64 a, f64 b) {
  return f64_of_bits((bits_of_f64(a) & -(n & 1)) | (bits_of_f64(b) & ((n & 1) - 1)));
}

LANE_INLINE f64 math_sine_of(MathAngle64 angle, u64 quarter_turns) {
  u64 quadrant = angle.quadrant + quarter_turns;
  return math_flip_f64(math_if_odd(quadrant, angle.cosine, angle.sine), quadrant << 62);
}

// An odd function's result, given what it is for |x|. It has a slope of 1 at zero.
LANE_INLINE f64 math_odd(f64 x, f64 value) {
  return math_pick_f64(math_below_f64(x, 0x1p-80), x, math_flip_f64(value, bits_of_f64(x)));
}

LANE_INLINE f64 math_moderate_sin(f64 x) {
  return math_odd(x, math_sine_of(math_reduce_radians(x), 0));
}
LANE_INLINE f64 math_moderate_cos(f64 x) { return math_sine_of(math_reduce_radians(x), 1); }

LANE_INLINE f64 math_moderate_tan(f64 x) {
  MathAngle64 angle = math_reduce_radians(x);
  u64 n = angle.quadrant;
  f64 above = math_if_odd(n, angle.cosine, angle.sine),
      below = math_if_odd(n, angle.sine, angle.cosine);
  f64 inverse = 1 / below, ratio = above * inverse;
  f64 rest = __builtin_fma(-ratio, below, above) +
             __builtin_fma(-ratio, math_if_odd(n, angle.sine_error, angle.cosine_error),
                           math_if_odd(n, angle.cosine_error, angle.sine_error));
  return math_odd(x, math_flip_f64(__builtin_fma(rest, inverse, ratio), n << 63));
}

// Adding zero makes an exact zero positive.
LANE_INLINE f64 math_moderate_sinpi(f64 x) {
  return math_flip_f64(math_sine_of(math_reduce_half_turns(x), 0) + 0, bits_of_f64(x));
}
LANE_INLINE f64 math_moderate_cospi(f64 x) {
  return math_sine_of(math_reduce_half_turns(x), 1) + 0;
}

#endif

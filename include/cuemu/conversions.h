/* Conversions with a chosen rounding mode, and reinterpretations of bits. */
#ifndef CUEMU_CONVERSIONS_H
#define CUEMU_CONVERSIONS_H

#include "instruction.h"

#define CUEMU_CONVERSIONS(name, modifier, D, A)                                                    \
  CUEMU_EACH_ROUNDING(CUEMU_INSTRUCTION1, name, "cvt", modifier "." #D "." #A, D, A)

CUEMU_CONVERSIONS(__float2int, "i" CUEMU_FTZ, s32, f32)
CUEMU_CONVERSIONS(__float2uint, "i" CUEMU_FTZ, u32, f32)
CUEMU_CONVERSIONS(__float2ll, "i" CUEMU_FTZ, s64, f32)
CUEMU_CONVERSIONS(__float2ull, "i" CUEMU_FTZ, u64, f32)
CUEMU_CONVERSIONS(__double2int, "i", s32, f64)
CUEMU_CONVERSIONS(__double2uint, "i", u32, f64)
CUEMU_CONVERSIONS(__double2ll, "i", s64, f64)
CUEMU_CONVERSIONS(__double2ull, "i", u64, f64)
CUEMU_CONVERSIONS(__double2float, CUEMU_FTZ, f32, f64)
CUEMU_CONVERSIONS(__int2float, "", f32, s32)
CUEMU_CONVERSIONS(__uint2float, "", f32, u32)
CUEMU_CONVERSIONS(__ll2float, "", f32, s64)
CUEMU_CONVERSIONS(__ull2float, "", f32, u64)
CUEMU_CONVERSIONS(__ll2double, "", f64, s64)
CUEMU_CONVERSIONS(__ull2double, "", f64, u64)
#undef CUEMU_CONVERSIONS

CUEMU_DEVICE_INLINE double __int2double_rn(int x) { return x; }
CUEMU_DEVICE_INLINE double __uint2double_rn(unsigned x) { return x; }

#define CUEMU_REINTERPRET(name, To, From)                                                          \
  CUEMU_DEVICE_INLINE To name(From x) { return __builtin_bit_cast(To, x); }

CUEMU_REINTERPRET(__float_as_int, int, float)
CUEMU_REINTERPRET(__float_as_uint, unsigned, float)
CUEMU_REINTERPRET(__int_as_float, float, int)
CUEMU_REINTERPRET(__uint_as_float, float, unsigned)
CUEMU_REINTERPRET(__double_as_longlong, long long, double)
CUEMU_REINTERPRET(__longlong_as_double, double, long long)
#undef CUEMU_REINTERPRET

CUEMU_DEVICE_INLINE int __double2hiint(double x) { return (int)(__double_as_longlong(x) >> 32); }
CUEMU_DEVICE_INLINE int __double2loint(double x) { return (int)__double_as_longlong(x); }
CUEMU_DEVICE_INLINE double __hiloint2double(int high, int low) {
  return __builtin_bit_cast(double, (unsigned long long)high << 32 | (unsigned)low);
}

#endif

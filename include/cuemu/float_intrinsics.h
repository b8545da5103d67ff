/* Arithmetic with a chosen rounding mode, which is never fused, and the fast approximations. */
#ifndef CUEMU_FLOAT_INTRINSICS_H
#define CUEMU_FLOAT_INTRINSICS_H

#include "instruction.h"

#define CUEMU_ROUNDED_ARITHMETIC(prefix, fma_name, modifier, T)                                    \
  CUEMU_EACH_ROUNDING(CUEMU_INSTRUCTION2, prefix##add, "add", modifier "." #T, T, T, T)            \
  CUEMU_EACH_ROUNDING(CUEMU_INSTRUCTION2, prefix##sub, "sub", modifier "." #T, T, T, T)            \
  CUEMU_EACH_ROUNDING(CUEMU_INSTRUCTION2, prefix##mul, "mul", modifier "." #T, T, T, T)            \
  CUEMU_EACH_ROUNDING(CUEMU_INSTRUCTION2, prefix##div, "div", modifier "." #T, T, T, T)            \
  CUEMU_EACH_ROUNDING(CUEMU_INSTRUCTION1, prefix##rcp, "rcp", modifier "." #T, T, T)               \
  CUEMU_EACH_ROUNDING(CUEMU_INSTRUCTION1, prefix##sqrt, "sqrt", modifier "." #T, T, T)             \
  CUEMU_EACH_ROUNDING(CUEMU_INSTRUCTION3, fma_name, "fma", modifier "." #T, T, T, T, T)

CUEMU_ROUNDED_ARITHMETIC(__f, __fmaf, CUEMU_FTZ, f32)
CUEMU_ROUNDED_ARITHMETIC(__d, __fma, "", f64)
CUEMU_EACH_ROUNDING(CUEMU_INSTRUCTION3, __fmaf_ieee, "fma", ".f32", f32, f32, f32, f32)
#undef CUEMU_ROUNDED_ARITHMETIC

CUEMU_DEVICE_INLINE float __frsqrt_rn(float x) { return (float)__drcp_rn(__dsqrt_rn((double)x)); }

/* The builtin for an approximate single-precision instruction. */
#ifdef __CUEMU_FLUSH_DENORMALS__
#define CUEMU_APPROXIMATE(opcode) __nvvm_##opcode##_approx_ftz_f
#else
#define CUEMU_APPROXIMATE(opcode) __nvvm_##opcode##_approx_f
#endif

CUEMU_INSTRUCTION1(__saturatef, "cvt" CUEMU_FTZ ".sat.f32.f32", f32, f32)
CUEMU_INSTRUCTION1(__tanhf, "tanh.approx.f32", f32, f32)
CUEMU_DEVICE_INLINE float __fdividef(float x, float y) { return CUEMU_APPROXIMATE(div)(x, y); }
CUEMU_DEVICE_INLINE float __sinf(float x) { return CUEMU_APPROXIMATE(sin)(x); }
CUEMU_DEVICE_INLINE float __cosf(float x) { return CUEMU_APPROXIMATE(cos)(x); }
CUEMU_DEVICE_INLINE float __tanf(float x) { return __fdividef(__sinf(x), __cosf(x)); }
CUEMU_DEVICE_INLINE void __sincosf(float x, float *sine, float *cosine) {
  *sine = __sinf(x);
  *cosine = __cosf(x);
}
CUEMU_DEVICE_INLINE float __expf(float x) { return CUEMU_APPROXIMATE(ex2)(x * 1.44269504f); }
CUEMU_DEVICE_INLINE float __exp10f(float x) { return CUEMU_APPROXIMATE(ex2)(x * 3.32192809f); }
CUEMU_DEVICE_INLINE float __log2f(float x) { return CUEMU_APPROXIMATE(lg2)(x); }
CUEMU_DEVICE_INLINE float __logf(float x) { return __log2f(x) * 0.693147181f; }
CUEMU_DEVICE_INLINE float __log10f(float x) { return __log2f(x) * 0.301029996f; }
CUEMU_DEVICE_INLINE float __powf(float x, float y) {
  return CUEMU_APPROXIMATE(ex2)(y * __log2f(x));
}

#endif

/* CUDA's additions to the host's math library.
 *
 * They are templates so that a plain function of the same name takes precedence and does not clash:
 * newer C libraries have rsqrt and sinpi, glibc has exp10 and sincos, and programs bring their own.
 */
#ifndef CUEMU_HOST_MATH_H
#define CUEMU_HOST_MATH_H

#include "math_overloads.h"
#include "special_functions.h"

static inline double cuemu_exp10(double x) { return pow(10.0, x); }

#define CUEMU_HOST_EXTRA(name)                                                                     \
  template <class = void> inline double name(double x) { return cuemu_##name(x); }                 \
  template <class = void> inline float name(float x) { return (float)cuemu_##name((double)x); }    \
  template <class = void> inline float name##f(float x) { return (float)cuemu_##name((double)x); }

CUEMU_HOST_EXTRA(cospi)
CUEMU_HOST_EXTRA(erfcinv)
CUEMU_HOST_EXTRA(erfcx)
CUEMU_HOST_EXTRA(erfinv)
CUEMU_HOST_EXTRA(exp10)
CUEMU_HOST_EXTRA(normcdf)
CUEMU_HOST_EXTRA(normcdfinv)
CUEMU_HOST_EXTRA(rcbrt)
CUEMU_HOST_EXTRA(rsqrt)
CUEMU_HOST_EXTRA(sinpi)
#undef CUEMU_HOST_EXTRA

#define CUEMU_HOST_SINE_AND_COSINE(name, T, sine_of, cosine_of)                                    \
  template <class = void> inline void name(T x, T *sine, T *cosine) {                              \
    *sine = (T)sine_of(x);                                                                         \
    *cosine = (T)cosine_of(x);                                                                     \
  }
CUEMU_EACH_SINE_AND_COSINE(CUEMU_HOST_SINE_AND_COSINE)
#undef CUEMU_HOST_SINE_AND_COSINE

#endif

// Everything that the entries of math.def call.
#ifndef CUEMU_ISA_MATH_H
#define CUEMU_ISA_MATH_H

#include <math.h>

#include "backend-emu/isa/lane.h"
#include "backend-emu/isa/math_lanes.h"
#include "backend-emu/isa/math_vector.h"
#include "backend-emu/isa/simple.h"

// What the C library lacks, or does not give within CUDA's error bounds.
f64 math_cbrt(f64 x);
f64 math_rcbrt(f64 x);
f64 math_sinpi(f64 x);
f64 math_cospi(f64 x);
f64 math_erfcx(f64 x);
f64 math_erfinv(f64 x);
f64 math_erfcinv(f64 x);
f64 math_normcdf(f64 x);
f64 math_normcdfinv(f64 x);
f64 math_norm(f64 a, f64 b, f64 c, f64 d);
f64 math_rnorm(f64 a, f64 b, f64 c, f64 d);

// Of order 0 or 1.
f64 math_bessel_i(int order, f64 x);
f64 math_bessel_j(int order, f64 x);
f64 math_bessel_y(int order, f64 x);

// Where the C library writes to a global variable, or leaves a result to the platform.
f64 math_lgamma(f64 x);
s32 math_ilogb(f64 x);
s32 math_quotient_bits(f64 x, f64 y);

// glibc's fmod goes bit by bit. Here the quotient is at most one too large, and the rest is exact.
LANE_INLINE f64 math_fmod(f64 x, f64 y) {
  f64 size = fabs(x), step = fabs(y);
  if (!(size < step * 0x1p52 && step < INFINITY)) return fmod(x, y);
  f64 rest = fma(-trunc(size / step), step, size);
  return copysign(rest < 0 ? rest + step : rest, x);
}

#endif

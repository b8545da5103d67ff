/* min and max outside any namespace, for the host as well as the device. */
#ifndef CUEMU_MIN_MAX_H
#define CUEMU_MIN_MAX_H

#include "qualifiers.h"

#define CUEMU_MIN_MAX(prefix, T, A, B, least, greatest)                                            \
  CUEMU_HOST_DEVICE_INLINE T prefix##min(A a, B b) { return least((T)a, (T)b); }                   \
  CUEMU_HOST_DEVICE_INLINE T prefix##max(A a, B b) { return greatest((T)a, (T)b); }

/* Unlike a conditional expression, these builtins make no branch at -O0. */
#define CUEMU_INTEGER_MIN_MAX(prefix, T, A, B)                                                     \
  CUEMU_MIN_MAX(prefix, T, A, B, __builtin_elementwise_min, __builtin_elementwise_max)

/* Mixed signedness compares as unsigned, as C does. */
#define CUEMU_EACH_SIGNEDNESS(T)                                                                   \
  CUEMU_INTEGER_MIN_MAX(, T, T, T)                                                                 \
  CUEMU_INTEGER_MIN_MAX(, unsigned T, unsigned T, unsigned T)                                      \
  CUEMU_INTEGER_MIN_MAX(, unsigned T, T, unsigned T)                                               \
  CUEMU_INTEGER_MIN_MAX(, unsigned T, unsigned T, T)

CUEMU_EACH_SIGNEDNESS(int)
CUEMU_EACH_SIGNEDNESS(long)
CUEMU_EACH_SIGNEDNESS(long long)
/* On Linux, int64_t is a long and uint64_t is a size_t. On macOS they are long long. */
#ifdef __APPLE__
#define CUEMU_EACH_ORDER(T, A, B) CUEMU_INTEGER_MIN_MAX(, T, A, B) CUEMU_INTEGER_MIN_MAX(, T, B, A)
CUEMU_EACH_ORDER(long long, long, long long)
CUEMU_EACH_ORDER(unsigned long long, unsigned long, unsigned long long)
CUEMU_EACH_ORDER(unsigned long long, long, unsigned long long)
CUEMU_EACH_ORDER(unsigned long long, unsigned long, long long)
#undef CUEMU_EACH_ORDER
#endif
CUEMU_INTEGER_MIN_MAX(u, unsigned, unsigned, unsigned)
CUEMU_INTEGER_MIN_MAX(ll, long long, long long, long long)
CUEMU_INTEGER_MIN_MAX(ull, unsigned long long, unsigned long long, unsigned long long)
CUEMU_MIN_MAX(, float, float, float, __builtin_fminf, __builtin_fmaxf)
CUEMU_MIN_MAX(, double, double, double, __builtin_fmin, __builtin_fmax)
CUEMU_MIN_MAX(, double, float, double, __builtin_fmin, __builtin_fmax)
CUEMU_MIN_MAX(, double, double, float, __builtin_fmin, __builtin_fmax)

#undef CUEMU_MIN_MAX
#undef CUEMU_INTEGER_MIN_MAX
#undef CUEMU_EACH_SIGNEDNESS

#endif

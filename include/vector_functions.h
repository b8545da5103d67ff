/* make_int2, make_float4 and their kin, for every vector type. Valid C and C++. */
#ifndef __VECTOR_FUNCTIONS_H__
#define __VECTOR_FUNCTIONS_H__

#include "vector_types.h"

#define CUEMU_MAKER(name, parameters, ...)                                                         \
  CUEMU_HOST_DEVICE_INLINE name make_##name parameters {                                           \
    name made = {__VA_ARGS__};                                                                     \
    return made;                                                                                   \
  }

#define CUEMU_MAKERS(stem, T)                                                                      \
  CUEMU_MAKER(stem##1, (T x), x)                                                                   \
  CUEMU_MAKER(stem##2, (T x, T y), x, y)                                                           \
  CUEMU_MAKER(stem##3, (T x, T y, T z), x, y, z)                                                   \
  CUEMU_MAKER(stem##4, (T x, T y, T z, T w), x, y, z, w)
CUEMU_VECTOR_STEMS(CUEMU_MAKERS)
#undef CUEMU_MAKERS

#define CUEMU_WIDE_MAKERS(stem, T)                                                                 \
  CUEMU_MAKER(stem##4_16a, (T x, T y, T z, T w), x, y, z, w)                                       \
  CUEMU_MAKER(stem##4_32a, (T x, T y, T z, T w), x, y, z, w)
CUEMU_WIDE_VECTOR_STEMS(CUEMU_WIDE_MAKERS)
#undef CUEMU_WIDE_MAKERS
#undef CUEMU_MAKER

#endif

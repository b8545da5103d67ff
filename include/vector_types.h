/* The vector types (int2, float4 ...) and dim3, with CUDA's layouts. Valid C and C++. */
#ifndef __VECTOR_TYPES_H__
#define __VECTOR_TYPES_H__

#include "cuemu/qualifiers.h"

/* X(stem, element): each stem has the types stem1 to stem4. */
#define CUEMU_VECTOR_STEMS(X)                                                                      \
  X(char, signed char)                                                                             \
  X(uchar, unsigned char)                                                                          \
  X(short, short)                                                                                  \
  X(ushort, unsigned short)                                                                        \
  X(int, int)                                                                                      \
  X(uint, unsigned int)                                                                            \
  X(float, float)                                                                                  \
  CUEMU_WIDE_VECTOR_STEMS(X)

/* These also have stem4_16a and stem4_32a, named after their alignment. */
#define CUEMU_WIDE_VECTOR_STEMS(X)                                                                 \
  X(long, long)                                                                                    \
  X(ulong, unsigned long)                                                                          \
  X(longlong, long long)                                                                           \
  X(ulonglong, unsigned long long)                                                                 \
  X(double, double)

#define CUEMU_VECTOR(name, T, alignment, ...)                                                      \
  typedef struct __align__(alignment) name {                                                       \
    T __VA_ARGS__;                                                                                 \
  }                                                                                                \
  name;

#define CUEMU_VECTORS(stem, T)                                                                     \
  CUEMU_VECTOR(stem##1, T, sizeof(T), x)                                                           \
  CUEMU_VECTOR(stem##2, T, 2 * sizeof(T), x, y)                                                    \
  CUEMU_VECTOR(stem##3, T, sizeof(T), x, y, z)                                                     \
  CUEMU_VECTOR(stem##4, T, sizeof(T) < 4 ? 4 * sizeof(T) : 16, x, y, z, w)
CUEMU_VECTOR_STEMS(CUEMU_VECTORS)
#undef CUEMU_VECTORS

#define CUEMU_WIDE_VECTORS(stem, T)                                                                \
  CUEMU_VECTOR(stem##4_16a, T, 16, x, y, z, w)                                                     \
  CUEMU_VECTOR(stem##4_32a, T, 32, x, y, z, w)
CUEMU_WIDE_VECTOR_STEMS(CUEMU_WIDE_VECTORS)
#undef CUEMU_WIDE_VECTORS
#undef CUEMU_VECTOR

#ifdef __CUDA__
namespace cuemu_detail {
template <class Registers> struct BuiltinIndex;
}
#endif

#if defined(__cplusplus) && __cplusplus >= 201103L
#define CUEMU_DIM3_MEMBER __host__ __device__ CUEMU_TRANSPARENT constexpr
#else
#define CUEMU_DIM3_MEMBER
#endif

typedef struct dim3 {
  unsigned int x, y, z;
#ifdef __cplusplus
  CUEMU_DIM3_MEMBER dim3(unsigned int vx = 1, unsigned int vy = 1, unsigned int vz = 1)
      : x(vx), y(vy), z(vz) {}
  CUEMU_DIM3_MEMBER dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  CUEMU_DIM3_MEMBER operator uint3() const {
#if __cplusplus >= 201103L
    return uint3{x, y, z};
#else
    uint3 v = {x, y, z};
    return v;
#endif
  }
#endif
#ifdef __CUDA__
  /* A conversion operator in blockDim's type would leave `dim3 d(blockDim)` ambiguous. */
  template <class Registers>
  __device__ CUEMU_TRANSPARENT dim3(const cuemu_detail::BuiltinIndex<Registers> &v)
      : x(v.x), y(v.y), z(v.z) {}
#endif
} dim3;
#undef CUEMU_DIM3_MEMBER

#endif

/* Reading and writing surfaces in kernels. They move bytes, so only an element's size matters; x
 * counts bytes too. A cubemap's faces are layers. */
#ifndef CUEMU_SURFACES_H
#define CUEMU_SURFACES_H

#include "../surface_types.h"
#include "textures.h"

/* In both, %0 to %3 are words, %4 is for smaller elements, and the coordinates start at %6. */
#define CUEMU_SURFACE_read(form, data, coordinates)                                                \
  __asm__ __volatile__("suld.b." form " {" data "}, [%5, {" coordinates "}];"                      \
                       : "=r"(bits.words[0]), "=r"(bits.words[1]), "=r"(bits.words[2]),            \
                         "=r"(bits.words[3]), "=h"(bits.small)                                     \
                       : "l"(object), "r"(a), "r"(b), "r"(c))
#define CUEMU_SURFACE_write(form, data, coordinates)                                               \
  __asm__ __volatile__("sust.b." form " [%5, {" coordinates "}], {" data "};"                      \
                       :                                                                           \
                       : "r"(bits.words[0]), "r"(bits.words[1]), "r"(bits.words[2]),               \
                         "r"(bits.words[3]), "h"(bits.small), "l"(object), "r"(a), "r"(b), "r"(c))

#define CUEMU_SURFACE_SIZE(verb, geometry, coordinates, bytes, type, data)                         \
  template <class = void>                                                                          \
  CUEMU_DEVICE_INLINE void verb##_##geometry(SurfaceBits<bytes> &bits, cudaSurfaceObject_t object, \
                                             cudaSurfaceBoundaryMode mode, int a, int b = 0,       \
                                             int c = 0) {                                          \
    if (mode == cudaBoundaryModeZero)                                                              \
      CUEMU_SURFACE_##verb(#geometry type ".zero", data, coordinates);                             \
    else if (mode == cudaBoundaryModeClamp)                                                        \
      CUEMU_SURFACE_##verb(#geometry type ".clamp", data, coordinates);                            \
    else                                                                                           \
      CUEMU_SURFACE_##verb(#geometry type ".trap", data, coordinates);                             \
  }

#define CUEMU_SURFACE_SIZES(...)                                                                   \
  CUEMU_SURFACE_SIZE(__VA_ARGS__, 1, ".b8", "%4")                                                  \
  CUEMU_SURFACE_SIZE(__VA_ARGS__, 2, ".b16", "%4")                                                 \
  CUEMU_SURFACE_SIZE(__VA_ARGS__, 4, ".b32", "%0")                                                 \
  CUEMU_SURFACE_SIZE(__VA_ARGS__, 8, ".v2.b32", "%0, %1")                                          \
  CUEMU_SURFACE_SIZE(__VA_ARGS__, 16, ".v4.b32", "%0, %1, %2, %3")

#define CUEMU_SURFACE_GEOMETRY(geometry, coordinates)                                              \
  CUEMU_SURFACE_SIZES(read, geometry, coordinates)                                                 \
  CUEMU_SURFACE_SIZES(write, geometry, coordinates)

namespace cuemu_detail {

template <int bytes> struct SurfaceBits {
  static_assert(bytes <= 16 && (bytes & (bytes - 1)) == 0,
                "a surface's elements have 1, 2, 4, 8 or 16 bytes");
  unsigned words[4];
  unsigned short small;
  __device__ CUEMU_TRANSPARENT void *element() { return bytes < 4 ? (void *)&small : words; }
};

CUEMU_SURFACE_GEOMETRY(1d, "%6")
CUEMU_SURFACE_GEOMETRY(2d, "%6, %7")
CUEMU_SURFACE_GEOMETRY(3d, "%6, %7, %8, %8")
CUEMU_SURFACE_GEOMETRY(a1d, "%6, %7")
CUEMU_SURFACE_GEOMETRY(a2d, "%6, %7, %8, %8")

} // namespace cuemu_detail

#define CUEMU_SURFACE(name, parameters, geometry, ...)                                             \
  template <class T>                                                                               \
  CUEMU_DEVICE_INLINE void name##read(T *result, cudaSurfaceObject_t object,                       \
                                      CUEMU_LIST parameters,                                       \
                                      cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {       \
    cuemu_detail::SurfaceBits<sizeof(T)> bits;                                                     \
    read_##geometry(bits, object, mode, __VA_ARGS__);                                              \
    __builtin_memcpy(result, bits.element(), sizeof(T));                                           \
  }                                                                                                \
  template <class T>                                                                               \
  CUEMU_DEVICE_INLINE T name##read(cudaSurfaceObject_t object, CUEMU_LIST parameters,              \
                                   cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {          \
    T value;                                                                                       \
    cuemu_detail::SurfaceBits<sizeof(T)> bits;                                                     \
    read_##geometry(bits, object, mode, __VA_ARGS__);                                              \
    __builtin_memcpy(&value, bits.element(), sizeof(T));                                           \
    return value;                                                                                  \
  }                                                                                                \
  template <class T>                                                                               \
  CUEMU_DEVICE_INLINE void name##write(T value, cudaSurfaceObject_t object, CUEMU_LIST parameters, \
                                       cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {      \
    cuemu_detail::SurfaceBits<sizeof(T)> bits = {};                                                \
    __builtin_memcpy(bits.element(), &value, sizeof(T));                                           \
    write_##geometry(bits, object, mode, __VA_ARGS__);                                             \
  }

CUEMU_SURFACE(surf1D, (int x), 1d, x)
CUEMU_SURFACE(surf2D, (int x, int y), 2d, x, y)
CUEMU_SURFACE(surf3D, (int x, int y, int z), 3d, x, y, z)
CUEMU_SURFACE(surf1DLayered, (int x, int layer), a1d, layer, x)
CUEMU_SURFACE(surf2DLayered, (int x, int y, int layer), a2d, layer, x, y)
CUEMU_SURFACE(surfCubemap, (int x, int y, int face), a2d, face, x, y)
CUEMU_SURFACE(surfCubemapLayered, (int x, int y, int face), a2d, face, x, y)

#endif

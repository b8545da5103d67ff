// What the texture tests share: arrays and objects in a line, and repeatable data.
#ifndef TESTS_TEXTURES_H
#define TESTS_TEXTURES_H

#include <cstdio>
#include <cstring>
#include <vector>

#define SHOW(...) printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__))

inline size_t at_least_one(size_t size) { return size ? size : 1; }

inline size_t element_count(cudaExtent extent) {
  return extent.width * at_least_one(extent.height) * at_least_one(extent.depth);
}

// Copies all of an array to or from packed host memory.
inline cudaError_t copy_whole(cudaArray_t array, const void *host, cudaMemcpyKind kind) {
  cudaChannelFormatDesc format;
  cudaExtent extent;
  cudaArrayGetInfo(&format, &extent, nullptr, array);
  cudaMemcpy3DParms copy = {};
  copy.extent =
      make_cudaExtent(extent.width, at_least_one(extent.height), at_least_one(extent.depth));
  copy.kind = kind;
  size_t pitch = extent.width * (format.x + format.y + format.z + format.w) / 8;
  bool uploads = kind == cudaMemcpyHostToDevice;
  (uploads ? copy.dstArray : copy.srcArray) = array;
  (uploads ? copy.srcPtr : copy.dstPtr) =
      make_cudaPitchedPtr((void *)host, pitch, extent.width, copy.extent.height);
  return cudaMemcpy3D(&copy);
}

inline cudaArray_t make_array(cudaChannelFormatDesc format, cudaExtent extent, unsigned flags,
                              const void *texels) {
  cudaArray_t array;
  cudaMalloc3DArray(&array, &format, extent, flags);
  copy_whole(array, texels, cudaMemcpyHostToDevice);
  return array;
}

inline cudaResourceDesc array_resource(cudaArray_t array) {
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = array;
  return resource;
}

inline cudaResourceDesc linear_resource(void *memory, cudaChannelFormatDesc format, size_t bytes) {
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear = {memory, format, bytes};
  return resource;
}

inline cudaTextureObject_t make_texture(const cudaResourceDesc &resource,
                                        const cudaTextureDesc &sampling = {},
                                        const cudaResourceViewDesc *view = nullptr) {
  cudaTextureObject_t object = 0;
  cudaCreateTextureObject(&object, &resource, &sampling, view);
  return object;
}

inline cudaSurfaceObject_t make_surface(cudaArray_t array) {
  cudaResourceDesc resource = array_resource(array);
  cudaSurfaceObject_t object = 0;
  cudaCreateSurfaceObject(&object, &resource);
  return object;
}

template <class T> std::vector<T> counting(size_t count, T first = 0) {
  std::vector<T> values(count);
  for (T &value : values) value = first++;
  return values;
}

__host__ __device__ inline unsigned scramble(unsigned n) {
  n = (n + 1) * 0x9e3779b1u;
  n = (n ^ n >> 15) * 0x85ebca6bu;
  return n ^ n >> 13;
}

// From -1 to 1, with no rounding that a compiler could change.
__host__ __device__ inline float random_float(unsigned n) {
  return (int)scramble(n) / 256 * (1.0f / (1 << 23));
}

inline unsigned digest(const void *bytes, size_t size) {
  unsigned hash = 0;
  for (size_t i = 0; i < size; i++) hash = scramble(hash ^ ((const unsigned char *)bytes)[i]);
  return hash;
}

#endif

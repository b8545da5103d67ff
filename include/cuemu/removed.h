/* How the headers mark what CUDA 13 removed, and the fields that cudaDeviceProp lost. */
#ifndef CUEMU_REMOVED_H
#define CUEMU_REMOVED_H

#define CUEMU_REMOVED_USE(replacement)                                                             \
  __attribute__((deprecated("nvcc 13 rejects this; use " replacement)))

/* EACH(field, the attribute that replaces it) */
#define CUEMU_REMOVED_PROPERTIES(EACH)                                                             \
  EACH(clockRate, cudaDevAttrClockRate)                                                            \
  EACH(memoryClockRate, cudaDevAttrMemoryClockRate)                                                \
  EACH(deviceOverlap, cudaDevAttrGpuOverlap)                                                       \
  EACH(kernelExecTimeoutEnabled, cudaDevAttrKernelExecTimeout)                                     \
  EACH(computeMode, cudaDevAttrComputeMode)                                                        \
  EACH(maxTexture1DLinear, cudaDevAttrMaxTexture1DLinearWidth)                                     \
  EACH(singleToDoublePrecisionPerfRatio, cudaDevAttrSingleToDoublePrecisionPerfRatio)

#define CUEMU_DECLARE_PROPERTY(field, attribute)                                                   \
  int field CUEMU_REMOVED_USE("cudaDeviceGetAttribute with " #attribute);

/* The last of them has no attribute, and is always 0. */
#define CUEMU_REMOVED_PROPERTY_COUNT 8
#define CUEMU_REMOVED_PROPERTY_FIELDS                                                              \
  CUEMU_REMOVED_PROPERTIES(CUEMU_DECLARE_PROPERTY)                                                 \
  int cooperativeMultiDeviceLaunch CUEMU_REMOVED_USE("one cooperative launch for each device");

/* A wrapper around an API call leaves no frame, so that messages name the caller's line. */
#if defined(__clang__) && !defined(__NVCC__)
#define CUEMU_WRAPPER static __inline__ __attribute__((always_inline, nodebug, unused))
#else
#define CUEMU_WRAPPER static __inline__ __attribute__((always_inline, unused))
#endif

#endif

// Converts the element types that CBLAS lacks: half, bfloat and integers.
#ifndef CUEMU_LIBS_CUBLAS_NARROW_H
#define CUEMU_LIBS_CUBLAS_NARROW_H

#include <library_types.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>

typedef union {
  uint32_t bits;
  float value;
} FloatBits;

static inline float half_value(uint16_t half) {
  uint32_t rest = half & 0x7fff;
  float size = rest < 0x7c00 ? (FloatBits){rest << 13}.value * 0x1p112f
                             : (FloatBits){rest << 13 | 0x7f800000}.value;
  return half & 0x8000 ? -size : size;
}

// To the nearest, and to even from halfway.
static inline uint32_t round_off(uint32_t bits, int dropped) {
  return (bits + (1U << (dropped - 1)) - 1 + (bits >> dropped & 1)) >> dropped;
}

static inline uint16_t half_bits(float value) {
  FloatBits size = {.value = fabsf(value)};
  uint32_t rest = isnan(value)            ? 0x7fff
                  : size.value >= 65520   ? 0x7c00
                  : size.value < 0x1p-14f ? (uint32_t)rintf(size.value * 0x1p24f)
                                          : round_off(size.bits - (112U << 23), 13);
  return rest | (signbit(value) ? 0x8000 : 0);
}

static inline double element_get(cudaDataType type, const void *array, size_t index) {
  switch (type) {
    case CUDA_R_8I: return ((const int8_t *)array)[index];
    case CUDA_R_32I: return ((const int32_t *)array)[index];
    case CUDA_R_16F: return half_value(((const uint16_t *)array)[index]);
    case CUDA_R_16BF: return (FloatBits){(uint32_t)((const uint16_t *)array)[index] << 16}.value;
    case CUDA_R_64F: return ((const double *)array)[index];
    default: return ((const float *)array)[index];
  }
}

static inline void element_put(cudaDataType type, void *array, size_t index, double value) {
  FloatBits single = {.value = (float)value};
  switch (type) {
    case CUDA_R_32I: ((uint32_t *)array)[index] = (uint32_t)llrint(value); break;
    case CUDA_R_16F: ((uint16_t *)array)[index] = half_bits(single.value); break;
    case CUDA_R_16BF:
      ((uint16_t *)array)[index] = isnan(value) ? 0x7fff : round_off(single.bits, 16);
      break;
    case CUDA_R_64F: ((double *)array)[index] = value; break;
    default: ((float *)array)[index] = single.value;
  }
}

#endif

/* __half and __half2: IEEE 754's 16-bit floats, for the host and the device. C gets the raw types.
 */
#ifndef __CUDA_FP16_H__
#define __CUDA_FP16_H__

#include "vector_types.h"

typedef struct __align__(2) __half_raw {
  unsigned short x;
}
__half_raw, __nv_half_raw;

typedef struct __align__(4) __half2_raw {
  unsigned short x, y;
}
__half2_raw, __nv_half2_raw;

#ifdef __cplusplus
#define __CUDA_FP16_TYPES_EXIST__

struct __half;
struct __half2;
struct __nv_bfloat16;
typedef __half half, __nv_half, nv_half;
typedef __half2 half2, __nv_half2, nv_half2;

#define CUEMU_HALF __half
#define CUEMU_HALF_RAW __half_raw
#define CUEMU_PAIR __half2
#define CUEMU_PAIR_RAW __half2_raw
#define CUEMU_OTHER_HALF __nv_bfloat16
#define CUEMU_NAMED(before, after) before##half##after
#define CUEMU_HALF_PTX "f16"
#define CUEMU_FRACTION_BITS 10
#ifndef __CUDA_NO_HALF_CONVERSIONS__
#define CUEMU_HALF_CONVERSIONS
#endif
#ifndef __CUDA_NO_HALF_OPERATORS__
#define CUEMU_HALF_OPERATORS
#endif
#ifndef __CUDA_NO_HALF2_OPERATORS__
#define CUEMU_PAIR_OPERATORS
#endif
#include "cuemu/half_format.h"

#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
#endif

#endif

/* __nv_bfloat16 and __nv_bfloat162: the upper half of a float, for the host and the device. C gets
 * the raw types. */
#ifndef __CUDA_BF16_H__
#define __CUDA_BF16_H__

#include "cuda_fp16.h"

typedef struct __align__(2) __nv_bfloat16_raw {
  unsigned short x;
}
__nv_bfloat16_raw;

typedef struct __align__(4) __nv_bfloat162_raw {
  unsigned short x, y;
}
__nv_bfloat162_raw;

#ifdef __cplusplus
#define __CUDA_BF16_TYPES_EXIST__

struct __nv_bfloat162;
typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#define CUEMU_HALF __nv_bfloat16
#define CUEMU_HALF_RAW __nv_bfloat16_raw
#define CUEMU_PAIR __nv_bfloat162
#define CUEMU_PAIR_RAW __nv_bfloat162_raw
#define CUEMU_OTHER_HALF __half
#define CUEMU_NAMED(before, after) before##bfloat16##after
#define CUEMU_HALF_PTX "bf16"
#define CUEMU_FRACTION_BITS 7
#ifndef __CUDA_NO_BFLOAT16_CONVERSIONS__
#define CUEMU_HALF_CONVERSIONS
#endif
#ifndef __CUDA_NO_BFLOAT16_OPERATORS__
#define CUEMU_HALF_OPERATORS
#endif
#ifndef __CUDA_NO_BFLOAT162_OPERATORS__
#define CUEMU_PAIR_OPERATORS
#endif
#include "cuemu/half_format.h"

#ifndef __CUDA_NO_HALF_CONVERSIONS__
CUEMU_HALF_MEMBER __half::__half(__nv_bfloat16 other) : __half(__bfloat162float(other)) {}
#endif
#ifndef __CUDA_NO_BFLOAT16_CONVERSIONS__
CUEMU_HALF_MEMBER __nv_bfloat16::__nv_bfloat16(__half other) : __nv_bfloat16(__half2float(other)) {}
#endif

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#endif

#endif

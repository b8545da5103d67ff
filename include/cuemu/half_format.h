/* One 16-bit format's types and functions. cuda_fp16.h and cuda_bf16.h each include this once,
 * having described their format in the macros that it undefines. */
#include "half_support.h"

#define CUEMU_FORMAT cuemu_detail::HalfFormat<CUEMU_FRACTION_BITS>
#define CUEMU_BITS_OF CUEMU_NAMED(__, _as_ushort)
#define CUEMU_OF_BITS CUEMU_NAMED(__ushort_as_, )
#define CUEMU_WIDEN CUEMU_NAMED(__, 2float)
#define CUEMU_NARROW CUEMU_NAMED(__float2, )
#define CUEMU_WORD_OF cuemu_detail::with_same_bits<unsigned>
#define CUEMU_OF_WORD cuemu_detail::with_same_bits<CUEMU_PAIR>

#include "half_types.h"

#include "half_arithmetic.h"

#ifdef __CUDA__
#include "half_device.h"
#endif

#undef CUEMU_FORMAT
#undef CUEMU_BITS_OF
#undef CUEMU_OF_BITS
#undef CUEMU_WIDEN
#undef CUEMU_NARROW
#undef CUEMU_WORD_OF
#undef CUEMU_OF_WORD

#undef CUEMU_HALF
#undef CUEMU_HALF_RAW
#undef CUEMU_PAIR
#undef CUEMU_PAIR_RAW
#undef CUEMU_OTHER_HALF
#undef CUEMU_NAMED
#undef CUEMU_HALF_PTX
#undef CUEMU_FRACTION_BITS
#undef CUEMU_HALF_CONVERSIONS
#undef CUEMU_HALF_OPERATORS
#undef CUEMU_PAIR_OPERATORS

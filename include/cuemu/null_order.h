/* cuemu-cc writes Zero{} for the 0 in `pointer > 0`, which nvcc allows and clang does not. It knows
 * only the line, so whatever else is compared with 0 there must work too. */
#ifndef CUEMU_NULL_ORDER_H
#define CUEMU_NULL_ORDER_H

#include "qualifiers.h"

namespace cuemu_detail {

struct Zero {};

template <class T> CUEMU_HOST_DEVICE_INLINE T *zero_like(T *) { return nullptr; }
template <class T> CUEMU_HOST_DEVICE_INLINE constexpr int zero_like(const T &) { return 0; }

#define CUEMU_ORDER(op)                                                                            \
  template <class T> CUEMU_HOST_DEVICE_INLINE constexpr bool operator op(T value, Zero) {          \
    return value op zero_like(value);                                                              \
  }                                                                                                \
  template <class T> CUEMU_HOST_DEVICE_INLINE constexpr bool operator op(Zero, T value) {          \
    return zero_like(value) op value;                                                              \
  }
CUEMU_ORDER(<)
CUEMU_ORDER(>)
CUEMU_ORDER(<=)
CUEMU_ORDER(>=)
#undef CUEMU_ORDER

} // namespace cuemu_detail

#endif

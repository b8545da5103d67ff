/* clang gives no meaning to a shift of one constant by another that is too large, as in
 * `(1u << N) - 1` with an N of 32, where nvcc shifts every bit out. So cuemu-cc writes such a shift
 * as `1u << WideShift() << N`. In a template, the same words may shift other things too. */
#ifndef CUEMU_WIDE_SHIFT_H
#define CUEMU_WIDE_SHIFT_H

#include "qualifiers.h"

namespace cuemu_detail {

struct WideShift {};
template <class T> struct Shifted { T value; };

#define CUEMU_WIDE_SHIFT(op, emptied)                                                              \
  template <class T>                                                                               \
  CUEMU_HOST_DEVICE_INLINE constexpr Shifted<T> operator op(T value, WideShift) {                  \
    return Shifted<T>{value};                                                                      \
  }                                                                                                \
  template <class T, class Count>                                                                  \
  CUEMU_HOST_DEVICE_INLINE constexpr auto operator op(Shifted<T> left, Count count)                \
      ->decltype(left.value op count) {                                                            \
    return __is_class(T) || (unsigned)count < 8 * sizeof(left.value op count)                      \
               ? left.value op count                                                               \
               : emptied;                                                                          \
  }
CUEMU_WIDE_SHIFT(<<, 0)
CUEMU_WIDE_SHIFT(>>, left.value >> (8 * sizeof(left.value >> count) - 1) >> 1)
#undef CUEMU_WIDE_SHIFT

} // namespace cuemu_detail

#endif

/* __nv_atomic_load and its kin, which take a memory order and a scope.
 *
 * The emulator's atomics are sequentially consistent across the whole system, which satisfies every
 * order and scope. Loads and stores get a fence on each side unless they are relaxed. */
#ifndef CUEMU_ORDERED_ATOMICS_H
#define CUEMU_ORDERED_ATOMICS_H

#include "atomics.h"
#include "memory_access.h"
#include "synchronization.h"

enum {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};

enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};

namespace cuemu_detail {
template <int bytes> struct Word;
template <> struct Word<1> { typedef unsigned char Type; };
template <> struct Word<2> { typedef unsigned short Type; };
template <> struct Word<4> { typedef unsigned Type; };
template <> struct Word<8> { typedef unsigned long long Type; };
} // namespace cuemu_detail

#define CUEMU_VALUE typename cuemu_detail::Exactly<T>::type
#define CUEMU_WORD typename cuemu_detail::Word<sizeof(T)>::Type
#define CUEMU_ORDERED template <class T> CUEMU_DEVICE_INLINE

CUEMU_DEVICE_INLINE void __nv_atomic_thread_fence(int order, int = 0) {
  if (order != __NV_ATOMIC_RELAXED) __threadfence_system();
}

CUEMU_ORDERED T __nv_atomic_load_n(const volatile T *address, int order, int = 0) {
  __nv_atomic_thread_fence(order);
  CUEMU_WORD bits = *(const volatile CUEMU_WORD *)address;
  __nv_atomic_thread_fence(order);
  return __builtin_bit_cast(T, bits);
}
CUEMU_ORDERED void __nv_atomic_load(const volatile T *address, T *value, int order, int = 0) {
  *value = __nv_atomic_load_n(address, order);
}

CUEMU_ORDERED void __nv_atomic_store_n(volatile T *address, CUEMU_VALUE value, int order, int = 0) {
  __nv_atomic_thread_fence(order);
  *(volatile CUEMU_WORD *)address = __builtin_bit_cast(CUEMU_WORD, value);
  __nv_atomic_thread_fence(order);
}
CUEMU_ORDERED void __nv_atomic_store(volatile T *address, const T *value, int order, int = 0) {
  __nv_atomic_store_n(address, *value, order);
}

CUEMU_ORDERED T __nv_atomic_exchange_n(volatile T *address, CUEMU_VALUE value, int, int = 0) {
  return __builtin_bit_cast(
      T, atomicExch((CUEMU_WORD *)address, __builtin_bit_cast(CUEMU_WORD, value)));
}
CUEMU_ORDERED void __nv_atomic_exchange(volatile T *address, const T *value, T *old, int order,
                                        int = 0) {
  *old = __nv_atomic_exchange_n(address, *value, order);
}

CUEMU_ORDERED bool __nv_atomic_compare_exchange_n(volatile T *address, T *expected,
                                                  CUEMU_VALUE value, bool, int, int, int = 0) {
  CUEMU_WORD wanted = __builtin_bit_cast(CUEMU_WORD, *expected);
  CUEMU_WORD old = atomicCAS((CUEMU_WORD *)address, wanted, __builtin_bit_cast(CUEMU_WORD, value));
  if (old != wanted) *expected = __builtin_bit_cast(T, old);
  return old == wanted;
}
CUEMU_ORDERED bool __nv_atomic_compare_exchange(volatile T *address, T *expected, const T *value,
                                                bool weak, int success, int failure, int = 0) {
  return __nv_atomic_compare_exchange_n(address, expected, *value, weak, success, failure);
}

/* A loop serves every type, including those that have no instruction. */
#define CUEMU_UPDATE(name, updated)                                                                \
  CUEMU_ORDERED T __nv_atomic_fetch_##name(volatile T *address, CUEMU_VALUE value, int order,      \
                                           int = 0) {                                              \
    T old = __nv_atomic_load_n(address, __NV_ATOMIC_RELAXED);                                      \
    while (!__nv_atomic_compare_exchange_n(address, &old, updated, false, order, order)) {         \
    }                                                                                              \
    return old;                                                                                    \
  }                                                                                                \
  CUEMU_ORDERED void __nv_atomic_##name(volatile T *address, CUEMU_VALUE value, int order,         \
                                        int = 0) {                                                 \
    __nv_atomic_fetch_##name(address, value, order);                                               \
  }
CUEMU_UPDATE(add, old + value)
CUEMU_UPDATE(sub, old - value)
CUEMU_UPDATE(and, (old & value))
CUEMU_UPDATE(or, old | value)
CUEMU_UPDATE(xor, old ^ value)
CUEMU_UPDATE(min, value < old ? value : old)
CUEMU_UPDATE(max, value > old ? value : old)

#undef CUEMU_UPDATE
#undef CUEMU_ORDERED
#undef CUEMU_WORD
#undef CUEMU_VALUE

#endif

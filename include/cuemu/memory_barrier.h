/* PTX's mbarrier, a barrier that lives in shared memory. Each function takes its shared address. */
#ifndef CUEMU_MEMORY_BARRIER_H
#define CUEMU_MEMORY_BARRIER_H

#include "memory_access.h"
#include "synchronization.h"

namespace cuemu_detail {

CUEMU_DEVICE_INLINE unsigned shared_address(const void *pointer) {
  return (unsigned)__cvta_generic_to_shared(pointer);
}

CUEMU_DEVICE_INLINE void mbarrier_init(unsigned barrier, unsigned arrivals) {
  CUEMU_PINNED("mbarrier.init.shared.b64 [%0], %1;", (), ("r"(barrier), "r"(arrivals)));
}

/* The token names the phase in which the thread arrived. */
CUEMU_DEVICE_INLINE unsigned long long mbarrier_arrive(unsigned barrier) {
  unsigned long long token;
  CUEMU_PINNED("mbarrier.arrive.shared.b64 %0, [%1];", ("=l"(token)), ("r"(barrier)));
  return token;
}

CUEMU_DEVICE_INLINE bool mbarrier_is_over(unsigned barrier, unsigned long long token) {
  unsigned over;
  CUEMU_PINNED("{ .reg .pred p; mbarrier.test_wait.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }",
               ("=r"(over)), ("r"(barrier), "l"(token)));
  return over;
}

CUEMU_DEVICE_INLINE void mbarrier_wait(unsigned barrier, unsigned long long token) {
  while (!mbarrier_is_over(barrier, token)) {
  }
}

} // namespace cuemu_detail

#endif

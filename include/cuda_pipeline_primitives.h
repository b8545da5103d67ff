/* __pipeline_memcpy_async and its kin: one thread's asynchronous copies from global to shared
 * memory, in batches. */
#ifndef _CUDA_PIPELINE_PRIMITIVES_H_
#define _CUDA_PIPELINE_PRIMITIVES_H_

#include "cuda_awbarrier_primitives.h"

#ifdef __CUDA__

/* The size is 4, 8 or 16. Its last `zeros` bytes are cleared instead of copied. */
CUEMU_DEVICE_INLINE void __pipeline_memcpy_async(void *to, const void *from, size_t size,
                                                 size_t zeros = 0) {
  unsigned shared = cuemu_detail::shared_address(to), copied = (unsigned)(size - zeros);
  size_t global = __cvta_generic_to_global(from);
#define CUEMU_COPY_OF(bytes)                                                                       \
  case bytes:                                                                                      \
    if (zeros) {                                                                                   \
      CUEMU_PINNED("cp.async.ca.shared.global [%0], [%1], " #bytes ", %2;", (),                    \
                   ("r"(shared), "l"(global), "r"(copied)));                                       \
    } else {                                                                                       \
      CUEMU_PINNED("cp.async.ca.shared.global [%0], [%1], " #bytes ";", (),                        \
                   ("r"(shared), "l"(global)));                                                    \
    }                                                                                              \
    break;
  switch (size) {
    CUEMU_COPY_OF(4)
    CUEMU_COPY_OF(8)
    CUEMU_COPY_OF(16)
    default: __trap();
  }
#undef CUEMU_COPY_OF
}

CUEMU_DEVICE_INLINE void __pipeline_commit() { CUEMU_PINNED("cp.async.commit_group;", (), ()); }

/* The instruction takes only a constant, and the emulator has no copy pending in any case. */
CUEMU_DEVICE_INLINE void __pipeline_wait_prior(size_t) {
  CUEMU_PINNED("cp.async.wait_group 0;", (), ());
}

CUEMU_DEVICE_INLINE void __pipeline_arrive_on(__mbarrier_t *barrier) {
  CUEMU_PINNED("cp.async.mbarrier.arrive.shared.b64 [%0];", (),
               ("r"(cuemu_detail::shared_address(barrier))));
}

#endif
#endif

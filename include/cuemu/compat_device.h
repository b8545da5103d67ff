/* The shuffles and votes without a mask, which nvcc 13 rejects, for clang and for nvcc. Each acts
 * on the lanes that reach it together. */
#if !defined(CUEMU_COMPAT_DEVICE_H) && !defined(CUEMU_NO_COMPAT)
#define CUEMU_COMPAT_DEVICE_H

#include "removed.h"

#ifdef __NVCC__
/* nvcc still declares these three, and fails only when it assembles them. C++ libraries use the
 * same names for types, which survive renaming but not a macro with parameters. */
#define __all __cuemu_all
#define __any __cuemu_any
#define __ballot __cuemu_ballot
#endif

#define CUEMU_MASKLESS(sync) CUEMU_REMOVED_USE(#sync) CUEMU_WRAPPER __device__

#define CUEMU_MASKLESS_SHUFFLE(name, sync, Lane)                                                   \
  template <class T>                                                                               \
  CUEMU_MASKLESS(sync)                                                                             \
  auto name(T value, Lane lane, int width = 32)->decltype(sync(0u, value, lane, width)) {          \
    return sync(__activemask(), value, lane, width);                                               \
  }

#define CUEMU_MASKLESS_VOTE(name, sync, Result)                                                    \
  CUEMU_MASKLESS(sync) Result name(int predicate) { return sync(__activemask(), predicate); }

CUEMU_MASKLESS_SHUFFLE(__shfl, __shfl_sync, int)
CUEMU_MASKLESS_SHUFFLE(__shfl_up, __shfl_up_sync, unsigned)
CUEMU_MASKLESS_SHUFFLE(__shfl_down, __shfl_down_sync, unsigned)
CUEMU_MASKLESS_SHUFFLE(__shfl_xor, __shfl_xor_sync, int)
CUEMU_MASKLESS_VOTE(__all, __all_sync, int)
CUEMU_MASKLESS_VOTE(__any, __any_sync, int)
CUEMU_MASKLESS_VOTE(__ballot, __ballot_sync, unsigned)

#undef CUEMU_MASKLESS
#undef CUEMU_MASKLESS_SHUFFLE
#undef CUEMU_MASKLESS_VOTE

#endif

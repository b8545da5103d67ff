/* Programs from Linux and Windows include this, and macOS has none. */
#ifndef CUEMU_MACOS_MALLOC_H
#define CUEMU_MACOS_MALLOC_H

#include <stdlib.h>

/* Its own header refuses to be compiled for the device. */
#ifdef __cplusplus
extern "C"
#endif
    size_t
    malloc_size(const void *block);

static __inline__ void *memalign(size_t alignment, size_t size) {
  void *block;
  if (alignment < sizeof block) alignment = sizeof block;
  return posix_memalign(&block, alignment, size) == 0 ? block : NULL;
}

static __inline__ size_t malloc_usable_size(void *block) { return malloc_size(block); }

#endif

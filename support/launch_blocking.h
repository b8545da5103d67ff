// CUDA_LAUNCH_BLOCKING, which the emulator and the libraries both follow.
#ifndef CUEMU_SUPPORT_LAUNCH_BLOCKING_H
#define CUEMU_SUPPORT_LAUNCH_BLOCKING_H

#include <stdbool.h>
#include <stdlib.h>

// As with NVIDIA's driver, no other number counts.
static inline bool launch_blocking_is_set(void) {
  const char *text = getenv("CUDA_LAUNCH_BLOCKING");
  return text && strtol(text, NULL, 10) == 1;
}

#endif

// Rounding sizes and offsets up.
#ifndef CUEMU_SUPPORT_ALIGN_H
#define CUEMU_SUPPORT_ALIGN_H

#include <stdint.h>

// `unit` is a power of two.
static inline uint64_t align_up(uint64_t value, uint64_t unit) {
  return (value + unit - 1) & -unit;
}

#endif

// Whether a kernel has been interpreted for long enough to want compiled code.
#ifndef CUEMU_JIT_HOTNESS_H
#define CUEMU_JIT_HOTNESS_H

#include <stdbool.h>
#include <stdint.h>

// Times are the interpreter's, in nanoseconds, summed over the workers.
typedef struct {
  uint32_t operations;
  uint64_t earlier_launches, this_launch, still_expected;
  bool has_finished_a_block; // without one, `still_expected` is only a lower bound
  bool leaves_a_core_idle;
} Hotness;

bool is_worth_looking_up(const Hotness *hotness);
bool is_worth_compiling(const Hotness *hotness);
// `lost` is the time that compiled code has already spent on checks that failed.
bool is_worth_replanning(uint32_t operations, uint64_t lost);

#endif

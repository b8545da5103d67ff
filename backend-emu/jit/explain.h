// For --explain: where a compiled kernel's time goes. A thread looks at what the workers are doing
// some thousands of times a second, since reading a clock would take longer than most errands.
#ifndef CUEMU_JIT_EXPLAIN_H
#define CUEMU_JIT_EXPLAIN_H

#include "backend-emu/exec/state.h"

typedef struct TimeProfile TimeProfile;

// Made on first use. Null when out of memory.
TimeProfile *profile_of(const ExecKernel *kernel);
// Prints a kernel's profile and frees it, unless that has been done or the program has ended.
void profile_finish(const ExecKernel *kernel);

// From here on this thread's time counts towards a profile, or with null towards none. Returns
// where it is to say what errand it is on, or null if there is no memory for that.
volatile uint32_t *profile_enter(TimeProfile *profile);

// An errand is 0 in compiled code, 1 + an operation's position in the library, and this in the
// interpreter.
static inline uint32_t errand_of_interpreter(const IrProgram *program, uint32_t position) {
  return 1 + program->ops.count + position;
}

#endif

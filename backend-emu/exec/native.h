// The form of a compiled function. Generated code includes this too.
#ifndef CUEMU_EXEC_NATIVE_H
#define CUEMU_EXEC_NATIVE_H

#include "backend-emu/isa/lane.h"

struct Warp;
typedef struct NativeBlock NativeBlock;

typedef enum {
  NATIVE_DONE,       // every lane has exited, or returned from the function
  NATIVE_AT_BARRIER, // the whole warp is at a __syncthreads, and its native_entry says which
  NATIVE_LEFT,       // the engine must carry on
  NATIVE_FAILED,
} NativeOutcome;

// What the last of an operation's lone steps returns.
#define END_OF_STEPS ((const void *)1)

// Runs the active lanes from a label, which `entry` gives as a position.
typedef NativeOutcome NativeFunction(struct Warp *w, u64 *scalars, NativeBlock *block, u32 entry,
                                     u32 active);

#endif

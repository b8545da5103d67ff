// How a block calls compiled code. Generated code includes this too.
#ifndef CUEMU_EXEC_NATIVE_H
#define CUEMU_EXEC_NATIVE_H

#include "backend-emu/isa/lane.h"

struct Warp;
struct Block;
typedef struct NativeBlock NativeBlock;

typedef enum {
  NATIVE_DONE,       // every lane has exited, or returned from the function
  NATIVE_AT_BARRIER, // the whole warp is at a __syncthreads, and its native_barrier says which
  NATIVE_AT_OTHER_BARRIER, // likewise at a barrier of another kind, whose operands are in rows
  NATIVE_LEFT,             // the engine must carry on
  NATIVE_FAILED,
  NATIVE_NOT_RUN, // the interpreter has the warp, or there is no clean one to start
} NativeOutcome;

// The native_entry of a warp that has not run yet.
#define NATIVE_START UINT32_MAX

// What the last of an operation's standalone steps returns.
#define END_OF_STEPS ((const void *)1)

// In one round, each ready warp of a block runs until it stops. The first three fields have a bit
// for each warp.
typedef struct {
  u32 due;     // yet to run in this round
  u32 arrived; // at a __syncthreads, but not yet in the barrier's record
  u32 living;  // those that finish are retired and taken out; if 0 to begin with, none is retired
  bool may_release; // once all the living have arrived, the next round may start
  u32 last_warp, last_lanes;
  const u32 *thread_index;
} Round;

// Runs the due warps in turn. If one needs help from outside, it stops with that warp still due,
// and returns the warp's outcome.
typedef NativeOutcome NativeRounds(struct Block *block, NativeBlock *b, u64 *scalars, Round *round);

#endif

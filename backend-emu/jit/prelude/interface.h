// What generated code and the library agree on. Both include it.
#ifndef CUEMU_JIT_PRELUDE_INTERFACE_H
#define CUEMU_JIT_PRELUDE_INTERFACE_H

#include "backend-emu/exec/movers.h"
#include "backend-emu/exec/native.h"

typedef enum {
  LEAVE_AT_OPERATION, // which the interpreter is to do
  LEAVE_FOR_PAUSE,    // at the head of a loop, with the turn used up
  LEAVE_AFTER_CALLEE, // which has left already; the position is the one after the call
} LeaveReason;

// A function's own state: its waiting lanes, then its affine values and masks.
typedef u64 Scalars;

// Runs the active lanes from a label or a suspended call, which `entry` gives as a position. It
// can suspend at a barrier only if all its callers are compiled code that can resume it.
typedef NativeOutcome NativeFunction(struct Warp *w, Scalars *s, NativeBlock *b, u32 entry,
                                     u32 active, bool can_suspend);

// The one thing that a compiled kernel exports.
typedef struct {
  NativeRounds *rounds;
  NativeFunction *const *callees; // by their numbers in the program; the kernel's place is null
} Exports;

struct NativeBlock {
  // Each step of an operation returns the next; the last gives END_OF_STEPS, or null on a fault.
  const void *const *steps_at;

  const Movers *movers;
  const char *tables; // what the writer of the source has laid out
  // 1 + the position of an operation for which it has called on the library, or 0.
  volatile u32 *errand;

  // Returns whether the access is worth trying again. Generated code's pointers are restrict, so it
  // must pass whichever of them a function writes through.
  bool (*renew_check)(struct Warp *w, NativeBlock *b, u32 check, u64 index, s64 factor, u32 active);
  // Does the fusion at a position. Anything but NATIVE_DONE is for the function to return.
  NativeOutcome (*interpret)(struct Warp *w, Scalars *s, u32 position, u32 active);
  // Puts the function's state in the interpreter's form.
  NativeOutcome (*leave)(struct Warp *w, Scalars *s, u32 position, u32 active, LeaveReason reason);
  // The function to call, or 0 if the interpreter must make the call. An indirect call has an
  // address.
  u32 (*find_callee)(struct Warp *w, u32 position, u64 address);
  bool (*enter_callee)(struct Warp *w, u32 position, u32 callee, u32 active);
  void (*leave_callee)(struct Warp *w);
  // 0 if a loop is to run in vectors. Otherwise its lanes run it one after the other, and if one of
  // them goes round this often, the loop starts again in vectors, which can pause.
  u32 (*scalar_loop_limit)(struct Warp *w, NativeBlock *b, u32 head);
  u64 (*evaluate)(u32 operation, u64 a, u64 b, u64 c, u64 d);

  BoundsCheck checks[];
};

#endif

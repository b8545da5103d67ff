// The instructions at which the stepper may stop. Unoptimised code is full of jumps that carry the
// line of some brace or `if`; stopping at those would show a path that the source does not take.
#ifndef CUEMU_STEP_STOPS_H
#define CUEMU_STEP_STOPS_H

#include "tools/values/scopes.h"

typedef struct {
  bool allowed;
  bool starts_line, starts_function; // in this function, or in this inlined call
  unsigned inline_depth;
  const DebugScope *function; // null without -G
} Stop;

// One for each instruction; the caller frees them.
Stop *stops_of(const PtxFunction *function);

// Passes such jumps and the like, to where lanes are really bound.
const PtxInstruction *past_idle_code(const PtxInstruction *instruction);
// Whether every way from one instruction to the function's end passes the other.
bool must_pass(const PtxInstruction *from, const PtxInstruction *through);
bool is_return(const PtxInstruction *instruction);
// How many inlined calls a scope is within.
unsigned inline_depth_of(const DebugScope *scope);

#endif

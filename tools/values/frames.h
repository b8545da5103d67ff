// A thread's calls and variables as the source has them: inlined calls count, and functions of our
// headers or the system's do not.
#ifndef CUEMU_TOOLS_VALUES_FRAMES_H
#define CUEMU_TOOLS_VALUES_FRAMES_H

#include "backend-emu/exec/inspector.h"
#include "support/text.h"
#include "tools/values/scopes.h"

// Good until the callback in which it was made returns.
typedef struct {
  const WatchedBlock *block;
  unsigned thread;
  ThreadFrame call;        // which the calls that were inlined into it share
  const DebugScope *scope; // the innermost block of this function; null without -G
  const char *file;
  unsigned line;
  unsigned call_depth; // as a WarpEvent has it
} SourceFrame;

// Fills in frames, the innermost first, and returns how many. None if the thread has not started,
// has exited, or runs no code of the user's.
unsigned source_backtrace(const WatchedBlock *block, unsigned thread, SourceFrame *frames,
                          unsigned capacity);
// Appends the name of the frame's function.
void format_function(Text *text, const SourceFrame *frame);

// The parameters and locals that the source could name here, in the order of their declarations.
// Those that are hidden or not yet declared are left out. Returns how many it filled in.
unsigned frame_variables(const SourceFrame *frame, const DebugVariable **variables,
                         unsigned capacity);
// One of those, or null.
const DebugVariable *frame_find_variable(const SourceFrame *frame, const char *name);

#endif

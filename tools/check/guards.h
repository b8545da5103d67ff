// Host code that uses managed or pinned memory before it has waited for the work that uses it too.
//
// Between calls, pages that such work has used are closed to the host, so that touching one faults.
// A system call would fail there instead, so a page is closed only if both its ends are in use.
#ifndef CUEMU_TOOLS_CHECK_GUARDS_H
#define CUEMU_TOOLS_CHECK_GUARDS_H

#include "tools/check/state.h"

// Nothing may be running.
void guards_raise(void);
void guards_lower(void);
// For good: the program has a way to wait that cannot be seen.
void guards_abandon(void);
// Returns whether the fault was a guard's, which is then out of the way.
bool guards_catch(const HostEvent *fault);

#endif

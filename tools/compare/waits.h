// Follows each thread's streams, to tell when it has waited for all the work that it queued.
#ifndef CUEMU_COMPARE_WAITS_H
#define CUEMU_COMPARE_WAITS_H

#include "runtime/call.h"

// Takes a call that succeeded. Returns whether it was a wait that left the thread no work under
// way.
bool waits_note_call(const ApiCall *call);
// Whether the thread has waited for the device in any way since it last queued work.
bool waits_followed_work(void);

#endif

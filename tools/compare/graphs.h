// Records the copies to the host that graphs make.
#ifndef CUEMU_COMPARE_GRAPHS_H
#define CUEMU_COMPARE_GRAPHS_H

#include "runtime/call.h"

// Takes each call that succeeds.
void graphs_note_call(const ApiCall *call);

#endif

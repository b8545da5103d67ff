// Tells the command that a kernel has failed, on either backend, whatever the program makes of it.
#ifndef CUEMU_TOOLS_WATCH_FAULT_NOTE_H
#define CUEMU_TOOLS_WATCH_FAULT_NOTE_H

#include "runtime/call.h"

// Writes the name of the first error that ends a launch to the file that the option "fault" names.
void note_fault(const ApiCall *call);

#endif

// The list of observers, which the emulator sees as one.
#ifndef CUEMU_TOOLS_WATCH_OBSERVERS_H
#define CUEMU_TOOLS_WATCH_OBSERVERS_H

#include "backend-emu/exec/inspector.h"

enum { MOST_OBSERVERS = SLOT_COUNT };

// Observers hear of each event in the order in which they were added.
void observers_add(const Observer *observer);
// A callback that nobody has stays null, and one that a single observer has is called directly. So
// the list costs nothing until two want the same event.
Observer observers_combined(void);

#endif

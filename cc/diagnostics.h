// clang reads a .cu file twice, for the device and for the host, and mostly says the same twice.
#ifndef CUEMU_CC_DIAGNOSTICS_H
#define CUEMU_CC_DIAGNOSTICS_H

#include "cc/strings.h"

// All of the first pass's diagnostics, then those of the second that are new, each with its notes.
// The closing counts are left out.
const char *diagnostics_merge(const char *first, const char *second);

// Adds "real path:line" for each error that has these words: its own place, or its first note's.
void diagnostics_find(const char *printed, const char *error, bool at_note, Words *places);

#endif

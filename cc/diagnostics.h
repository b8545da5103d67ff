// clang reads a .cu file twice, for the device and for the host, and mostly says the same twice.
#ifndef CUEMU_CC_DIAGNOSTICS_H
#define CUEMU_CC_DIAGNOSTICS_H

// All of the first pass's diagnostics, then those of the second that are new, each with its notes.
// The closing counts are left out.
const char *diagnostics_merge(const char *first, const char *second);

#endif

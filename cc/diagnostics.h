// clang reads a .cu file twice, for the device and for the host, and mostly says the same twice.
#ifndef CUEMU_CC_DIAGNOSTICS_H
#define CUEMU_CC_DIAGNOSTICS_H

#include "cc/strings.h"

// All of the first pass's diagnostics, then those of the second that are new, each with its notes.
// The closing counts are left out.
const char *diagnostics_merge(const char *first, const char *second);

typedef enum { AT_HEADLINE, AT_FIRST_NOTE, AT_EVERY_NOTE } DiagnosticPart;

// Adds "real path:line:column" of that part, for each error or warning that has these words.
void diagnostics_find(const char *printed, const char *words, DiagnosticPart part, Words *places);

#endif

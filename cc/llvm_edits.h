// All that is done to clang's intermediate text between its two halves.
#ifndef CUEMU_CC_LLVM_EDITS_H
#define CUEMU_CC_LLVM_EDITS_H

#include "cc/route.h"

const char *ir_edit_for_device(const char *ir);
const char *ir_edit_for_host(const char *ir);

// An edit leaves alone a line that it does not know, so a clang that spells things in a new way
// would give wrong answers with no word. This tries the edits on a sample that needs each of them,
// and reports one that finds nothing to do.
bool ir_edits_fit(const Build *build);
// Does the slow part of that ahead of time.
void ir_edits_prepare(const Build *build);

#endif

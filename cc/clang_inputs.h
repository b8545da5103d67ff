// The files that clang reads in place of the user's, or besides them.
#ifndef CUEMU_CC_CLANG_INPUTS_H
#define CUEMU_CC_CLANG_INPUTS_H

#include "cc/dialect/rewrite.h"
#include "cc/route.h"

// Writes them, and adds the flags that make clang use them.
bool clang_prepare_inputs(const Build *build, const Job *job, RewriteFacts *facts, Words *flags);

#endif

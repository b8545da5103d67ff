// Turns what only nvcc accepts into what clang accepts too. Every line keeps its number, and code
// that clang accepts already keeps its meaning.
#ifndef CUEMU_CC_REWRITE_H
#define CUEMU_CC_REWRITE_H

#include "cc/sources.h"

// Appends the new source and returns true, unless no rule applies.
bool rewrite(const SourceFile *file, Text *rewritten);

#endif

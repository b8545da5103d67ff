// Turns what only nvcc accepts into what clang accepts too. Every line keeps its number, and code
// that clang accepts already keeps its meaning.
#ifndef CUEMU_CC_REWRITE_H
#define CUEMU_CC_REWRITE_H

#include "cc/sources.h"

// Whether a __shared__ variable has a constructor to run is known only to the compiler.
#define SHARED_CONSTRUCTOR_ERROR "initialization is not supported for __shared__ variables"

// What the tokens alone do not tell.
typedef struct {
  Words constructed;     // each "real path:line" at which clang has given that error
  Words refused_headers; // including one of these becomes an error that says why
} RewriteFacts;

// Appends the new source and returns true, unless no rule applies.
bool rewrite(const SourceFile *file, const RewriteFacts *facts, Text *rewritten);

#endif

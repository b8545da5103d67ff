// Turns what only nvcc accepts into what clang accepts too. Every line keeps its number, and code
// that clang accepts already keeps its meaning.
#ifndef CUEMU_CC_REWRITE_H
#define CUEMU_CC_REWRITE_H

#include "cc/sources.h"

// What the tokens alone do not tell. The first two hold each place as "real path:line".
typedef struct {
  Words constructed;     // __shared__ variables that have a constructor to run
  Words unqualified;     // functions that are __host__ __device__ in another declaration only
  bool uses_references;  // see references.h
  Words refused_headers; // including one of these becomes an error that says why
  bool is_cuda;
} RewriteFacts;

// Adds what clang's errors tell, and returns whether any of it is new.
bool rewrite_learn(RewriteFacts *facts, const char *printed);

// Appends the new source and returns true, unless the file is right as it is.
bool rewrite(const SourceFile *file, const RewriteFacts *facts, Text *rewritten);

#endif

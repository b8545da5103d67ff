// Turns what only nvcc accepts into what clang accepts too. Every line keeps its number, and code
// that clang accepts already keeps its meaning.
#ifndef CUEMU_CC_REWRITE_H
#define CUEMU_CC_REWRITE_H

#include "cc/sources.h"

// The errors and warnings of clang's that a rule can cure.
typedef enum {
  FAULT_CONSTRUCTED,  // a __shared__ variable has a constructor to run
  FAULT_UNQUALIFIED,  // a function is __host__ __device__ in another declaration only
  FAULT_UNMATCHED,    // a member function may be __device__ in its class only
  FAULT_CALLS_HOST,   // a __host__ __device__ function calls a host function
  FAULT_SIZED_EXTERN, // an extern __shared__ variable has a size
  FAULT_ZEROED_ARRAY, // an array of variable length has an initialiser
  FAULT_ORDERED_NULL, // a pointer is compared with 0 by < or >
  FAULT_WIDE_SHIFT,   // a constant count is negative, or not less than the width
  FAULT_COUNT,
} Fault;

// What the tokens alone do not tell.
typedef struct {
  Words places[FAULT_COUNT]; // each is "real path:line:column"
  bool uses_references;      // see references.h
  Words refused_headers;     // including one of these becomes an error that says why
  bool is_cuda;
} RewriteFacts;

// Adds what clang's errors tell, and returns whether any of it is new.
bool rewrite_learn(RewriteFacts *facts, const char *printed);

// Appends the new source and returns true, unless the file is right as it is.
bool rewrite(const SourceFile *file, const RewriteFacts *facts, Text *rewritten);

#endif

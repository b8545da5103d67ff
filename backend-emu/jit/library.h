// From C source to a loaded shared object, by the system's compiler and through the user's cache.
// Both functions are thread-safe, print nothing, and return a handle for dlsym and dlclose.
#ifndef CUEMU_JIT_LIBRARY_H
#define CUEMU_JIT_LIBRARY_H

#include "support/text.h"

typedef struct {
  const Text *source;
  const char *const *flags;    // ends in null; they name the CPU's features too
  unsigned limit_milliseconds; // for the compiler; 0 gives it two minutes
} LibraryRecipe;

// Null unless the cache holds a sound copy. It starts no program.
void *library_find(LibraryRecipe recipe);
// Compiles, waits, and keeps the result if the cache can. On failure, says why in one line.
void *library_build(LibraryRecipe recipe, Text *why_not);

#endif

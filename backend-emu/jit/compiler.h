// Finds the system's C compiler, without running it.
#ifndef CUEMU_JIT_COMPILER_H
#define CUEMU_JIT_COMPILER_H

#include "support/text.h"

// Gives an absolute path, or says in one line why there is none.
bool c_compiler_find(Text *path, Text *why_not);

#endif

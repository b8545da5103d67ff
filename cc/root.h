// The root: a folder shaped like a CUDA toolkit, whose parts lead to cuemu's. Only builds need it;
// the programs that they make name cuemu's libraries directly.
#ifndef CUEMU_CC_ROOT_H
#define CUEMU_CC_ROOT_H

#include "cc/compilers.h"

// It marks a folder as a root, and holds a digest of what that was made from.
#define ROOT_STAMP "cuemu-root"

// Makes the root, or brings it up to date, and returns its absolute path; null after a message.
// A null folder asks for this installation's own, in the cache.
const char *root_prepare(const char *folder, const Compiler *compiler);

// Whether a folder is a root's include or library folder.
bool is_part_of_root(const char *folder);

#endif

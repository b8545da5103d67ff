// nvcc cannot be handed other text for a file, so it compiles mended copies in a like-shaped tree.
#ifndef CUEMU_CC_MIRROR_H
#define CUEMU_CC_MIRROR_H

#include "cc/sources.h"

// Returns the first source's copy and adds the folders to search, or reports and returns null.
const char *mirror_sources(const Options *options, const Sources *sources, Words *folders);

#endif

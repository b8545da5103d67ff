// The checker beside another tool, and what it must hear of that is not watched.
#ifndef CUEMU_TOOLS_CHECK_CHECK_H
#define CUEMU_TOOLS_CHECK_CHECK_H

#include "tools/watch/tool.h"

// Before check_tool starts.
void checker_accompany(const Tool *tool);
// A launch or a block is about to run unwatched.
void checker_look_away(void);

#endif

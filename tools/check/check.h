// The checker beside another tool.
#ifndef CUEMU_TOOLS_CHECK_CHECK_H
#define CUEMU_TOOLS_CHECK_CHECK_H

#include "tools/watch/tool.h"

// A checker that gives its findings to `tool`. It watches what that tool chooses to, and leaves
// faults and the host's errors to that tool and to the emulator.
const Tool *checker_beside(const Tool *tool);

#endif

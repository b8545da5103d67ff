// The checker beside another tool, as one tool. It watches what the other chooses to, and leaves
// faults and the host's errors to the other and to the emulator.
#ifndef CUEMU_TOOLS_WATCH_PAIR_H
#define CUEMU_TOOLS_WATCH_PAIR_H

#include "tools/watch/tool.h"

const Tool *pair_with_checker(const Tool *tool);

#endif

// The worker threads, and how they share the blocks of all running launches.
#ifndef CUEMU_EXEC_POOL_H
#define CUEMU_EXEC_POOL_H

#include "backend-emu/exec/state.h"

// Returns false if there is no worker and none can be started.
bool pool_submit(Launch *launch);

// deadlock.c; says what a block waits for, while a host thread could still release it.
void note_spinning_block(const Block *block);

// launch.c; called by the last worker to leave a launch.
void launch_finish(Launch *launch);

#endif

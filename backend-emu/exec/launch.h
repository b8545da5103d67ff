// The beginning and the end of a launch, for the scheduler.
#ifndef CUEMU_EXEC_LAUNCH_H
#define CUEMU_EXEC_LAUNCH_H

#include "backend-emu/exec/state.h"

// Copies the arguments, and tells the observer. Null when out of memory.
Launch *launch_prepare(const ExecLaunch *spec);
// Frees a launch that could not be started, without calling `finished`.
void launch_discard(Launch *launch);
// Frees a launch whose blocks have all been destroyed, and then calls `finished`.
void launch_finish(Launch *launch);
// Frees the memory that is kept for later launches, unless a launch is under way.
void launches_release_memory(void);

#endif

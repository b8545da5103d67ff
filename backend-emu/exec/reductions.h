// Defers reductions, which are atomics whose result is not used, so that workers do not pass the
// cache lines of a small table back and forth for each one. A Block logs them, and applies the log
// when it is long and at the end of each turn.
//
// No valid program can tell. Each is still applied whole and in its order, so a float sum is one
// that a GPU could give. A kernel defers nothing if it has a way to tell other blocks what it has
// done. And before a Block makes any other access to a region, region_for applies the region's log
// and closes it for the rest of the launch.
#ifndef CUEMU_EXEC_REDUCTIONS_H
#define CUEMU_EXEC_REDUCTIONS_H

#include "backend-emu/exec/atomics.h"

// Whether a kernel has reductions in global memory that may be deferred.
bool reductions_can_wait(const IrProgram *program);
// Without memory, the Block defers nothing. The functions after this need its record.
void reductions_create(Block *block);

// For an atomic that has found its region without region_for. Returns the number of the log that
// is to take its lanes, from 1, or 0 if it must take effect at once.
unsigned reductions_find_log(Warp *w, const IrOp *op, const Region *region);
// Returns false if the log has been closed since.
bool reductions_defer(Block *block, unsigned log_number, const AtomicLanes *atomic);
void reductions_apply(Block *block);
void reductions_free(Block *block);

#endif

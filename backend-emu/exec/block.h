// Runs the warps of a block in turn, and keeps its barriers and shared memory.
#ifndef CUEMU_EXEC_BLOCK_H
#define CUEMU_EXEC_BLOCK_H

#include "backend-emu/exec/state.h"

typedef enum {
  BLOCK_FINISHED, // the whole range, or the launch has failed
  BLOCK_PAUSED,   // it has had a long turn
  BLOCK_SPINNING, // it may be waiting for another block, another kernel or the host
} BlockOutcome;

// Null when out of memory. The caller sets the range.
Block *block_create(Launch *launch);
// Has compiled code run its warps from their next turns on, memory allowing.
void block_adopt(Block *block, const Native *native);
void block_destroy(Block *block);
// Leaves a block unfinished, so that the record can run another.
void block_abandon(Block *block);
BlockOutcome block_run(Block *block);
// Whether a suspended block's threads are exactly as they were when this was last asked.
bool block_is_unchanged(Block *block);
// Has each paused loop give way to the other lanes of its warp, for which it may be waiting.
void block_make_loops_yield(Block *block);

// Memory for the parts of a Block, aligned for rows and with any contents. Null when out of memory.
void *block_allocate_rows(size_t size);
void block_free_rows(void *rows, size_t size);

#endif

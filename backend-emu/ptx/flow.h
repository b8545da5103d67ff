// A function's basic blocks, in the order in which a warp runs them.
//
// Diverged lanes rejoin because those furthest behind in this order go first. So it is a reverse
// post-order in which each loop is contiguous and before its exits, and only a loop's last block
// jumps back: lanes that `continue` wait there for the rest. The text's own order means nothing.
#ifndef CUEMU_PTX_FLOW_H
#define CUEMU_PTX_FLOW_H

#include "backend-emu/ptx/ptx.h"

typedef struct {
  uint32_t first, count; // its instructions; none if it was added to end a loop or the function
  uint32_t *targets;     // where its last instruction may branch, as positions in the order
  uint32_t target_count;
  uint32_t next; // where control goes otherwise, or PTX_NONE
} PtxBlock;

typedef LIST(PtxBlock) PtxFlow;

// Unreachable blocks are left out. A branch whose operand is not a label has no targets.
// With `skip_jumps`, edges bypass blocks that hold nothing but a jump.
PtxFlow ptx_order_blocks(const PtxFunction *function, Zone *zone, bool skip_jumps);

#endif

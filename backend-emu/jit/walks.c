// Finds the walks: gathers in a loop, with which each lane probably reads along a row of its own,
// as in `x[thread * width + k]`. Four words cost little more to gather than one, so such a load
// reads ahead, and the next rounds use those words. That is safe if the loop cannot change them.
#include "backend-emu/exec/movers.h"
#include "backend-emu/jit/plan.h"

static bool can_write(const IrOp *op, PtxSpace space) {
  switch (op->kind) {
    case IR_COMPUTE:
    case IR_SPECIAL:
    case IR_LABEL:
    case IR_BRANCH:
    case IR_EXIT: return false;
    case IR_LOAD: return op->access.polls; // which tells of another thread's writes
    case IR_STORE:
      return op->access.place == PLACE_GENERIC &&
             (op->access.space == space || op->access.space == PTX_GENERIC || space == PTX_GENERIC);
    default: return true;
  }
}

// The head of the innermost loop, if that leaves the load's memory alone; otherwise 0.
static uint32_t quiet_loop_around(const Plan *plan, uint32_t load) {
  PtxSpace space = op_at(plan, load)->access.space;
  uint32_t last = load;
  for (; op_at(plan, last)->kind != IR_BRANCH || op_at(plan, last)->label > load; last++)
    if (can_write(op_at(plan, last), space)) return 0;
  uint32_t head = op_at(plan, last)->label;
  for (uint32_t position = head; position < load; position++)
    if (can_write(op_at(plan, position), space)) return 0;
  return has_side_entrance(plan, head, last + 1) ? 0 : head;
}

void find_walks(Plan *plan) {
  for (uint32_t i = 0; i < plan->checks.count; i++) {
    PlannedCheck *check = &plan->checks.items[i];
    const IrAccess *access = &op_at(plan, check->position)->access;
    if (check->kind == CHECK_AFFINE && check->spread == SPREAD_SCATTERED && !check->stores &&
        bytes_of(access) == sizeof(u32) && node_at(plan, check->position)->in_loop &&
        check->most - check->least < MOST_MOVED / 2 * (int64_t)sizeof(u32))
      check->walk = quiet_loop_around(plan, check->position);
  }
}

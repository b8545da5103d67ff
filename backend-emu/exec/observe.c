// The steps that report to an observer. Only kernels that were loaded under one have them.
#include "backend-emu/exec/handlers.h"

const Observer *exec_observer;

WarpEvent warp_event(const Warp *w, const IrOp *op, uint32_t lanes) {
  const uint32_t *block = w->block->index;
  return (WarpEvent){.launch = &w->block->launch->spec,
                     .block = {block[0], block[1], block[2]},
                     .warp = w->index,
                     .lanes = lanes,
                     .alive = w->alive,
                     .call_depth = w->frame->depth,
                     .instruction = op->origin};
}

const Step *run_observe(Warp *w, const Step *step) {
  WarpEvent event = warp_event(w, step->op, w->active);
  if (exec_observer && exec_observer->instruction) exec_observer->instruction(&event);
  return step + 1;
}

const Step *run_observe_access(Warp *w, const Step *step) {
  const IrOp *op = step->op;
  if (!exec_observer || !exec_observer->access) return step + 1;
  uint64_t addresses[WARP_LANES] = {0};
  FOR_EACH_LANE (lane, w->active) addresses[lane] = access_address(w, step, lane);
  AccessKind kind = op->kind == IR_LOAD    ? ACCESS_LOAD
                    : op->kind == IR_STORE ? ACCESS_STORE
                                           : ACCESS_ATOMIC;
  WarpEvent event = warp_event(w, op, w->active);
  exec_observer->access(&event, kind, addresses, (uint32_t)op->access.size * op->access.count);
  return step + 1;
}

const Step *run_observe_branch(Warp *w, const Step *step) {
  if (!exec_observer || !exec_observer->branch) return step + 1;
  uint32_t lanes = 0;
  FOR_ALL_LANES (lane) lanes |= (uint32_t)(get_lane(w, step->row[0], false, lane) != 0) << lane;
  WarpEvent event = warp_event(w, step->op, w->active);
  exec_observer->branch(&event, (lanes ^ step->flip) & w->active);
  return step + 1;
}

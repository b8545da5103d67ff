// Finds the scalar loops: those that lanes may run one after the other, without vectors.
//
// Where each lane walks through memory of its own, as in a sparse matrix product or the search of a
// tree, vectors gain little and pay for idle lanes. If such a loop writes only to the stack, the
// order in which its lanes run cannot show. Like a fusion it changes nothing unless it succeeds,
// and the vector code for the loop is its fallback. Which of the two is quicker is found by trial.
#include "backend-emu/jit/plan.h"

enum {
  OPERATIONS_PER_GATHER = 16, // that each lane could do in turn, in the time that a gather takes
  LARGEST_SAVED_FRAME = 512,  // bytes for each lane
};

static bool is_in_stack(const IrOp *op) {
  return op->access.place != PLACE_GENERIC || op->access.space == PTX_LOCAL;
}

static bool is_harmless(const Plan *plan, const IrOp *op, uint32_t head) {
  switch (op->kind) {
    case IR_LABEL: return true;
    case IR_BRANCH: return op->label >= head;
    case IR_COMPUTE: return !op->rounding && !isa_operations[op->operation].calls_math;
    case IR_LOAD: return !op->access.polls && is_in_stack(op) == is_local_access(plan, op);
    case IR_STORE: return is_in_stack(op) && frame_bytes_at(plan, head) <= LARGEST_SAVED_FRAME;
    default: return false;
  }
}

static void add_once(Plan *plan, ValueIds *values, IrValueId id) {
  if (!is_listed(values, id)) LIST_ADD(&plan->zone, *values) = id;
}

bool has_side_entrance(const Plan *plan, uint32_t head, uint32_t end) {
  const PlannedFunction *function = function_at(plan, head);
  for (uint32_t position = function->entry; position < function->end; position++) {
    const IrOp *op = op_at(plan, position);
    bool outside = position < head || position >= end;
    if (outside && op->kind == IR_BRANCH && op->label < end &&
        op->label >= head + (position < head))
      return true;
  }
  return false;
}

static bool find_exits(Plan *plan, ScalarLoop *loop, uint32_t head) {
  for (uint32_t position = head; position < loop->end; position++) {
    const IrOp *op = op_at(plan, position);
    if (op->kind == IR_BRANCH && op->label >= loop->end) add_once(plan, &loop->exits, op->label);
  }
  if (op_at(plan, loop->end - 1)->input_count) add_once(plan, &loop->exits, loop->end);
  bool all_awaited = true;
  for (uint32_t i = 0; i < loop->exits.count; i++) {
    uint32_t from = plan->ops[loop->exits.items[i]].awaited_from;
    all_awaited &= from && from < loop->end;
  }
  loop->lanes_wait = all_awaited;
  uint32_t next = next_awaited(plan, loop->end - 1);
  return loop->exits.count &&
         (all_awaited || (loop->exits.count == 1 && (!next || next >= loop->exits.items[0])));
}

static bool find_values(Plan *plan, ScalarLoop *loop, uint32_t head) {
  for (uint32_t position = head; position < loop->end; position++) {
    const IrOp *op = op_at(plan, position);
    for (unsigned k = 0; k < op->input_count; k++)
      if (is_variable(plan, op->in[k])) add_once(plan, &loop->variables, op->in[k]);
    for (unsigned k = 0; k < op->output_count; k++) {
      add_once(plan, &loop->variables, op->out[k]);
      for (uint32_t i = 0; i < loop->exits.count; i++) {
        if (!set_has(node_at(plan, loop->exits.items[i])->live, op->out[k])) continue;
        if (is_scalar(plan, op->out[k])) return false;
        add_once(plan, &loop->outputs, op->out[k]);
      }
    }
  }
  return true;
}

static void consider(Plan *plan, uint32_t head, uint32_t end) {
  unsigned gathers = 0, back_edges = 0, stores = 0;
  for (uint32_t position = head; position < end; position++) {
    const IrOp *op = op_at(plan, position);
    if (!is_harmless(plan, op, head)) return;
    back_edges += op->kind == IR_BRANCH && op->label <= position;
    stores += op->kind == IR_STORE;
    gathers += is_gather_or_scatter(plan, position);
  }
  ScalarLoop *loop = ZONE_NEW(&plan->zone, ScalarLoop, 1);
  loop->end = end;
  loop->back_edges = back_edges;
  loop->stores = stores;
  if (gathers * OPERATIONS_PER_GATHER < end - head || has_side_entrance(plan, head, end) ||
      !find_exits(plan, loop, head) || !find_values(plan, loop, head))
    return;
  plan->ops[head].scalar_loop = loop;
  loop->number = plan->scalar_loops++;
  for (uint32_t position = head, straight_from = head; position < end; position++) {
    if (op_at(plan, position)->kind >= IR_LABEL) straight_from = position;
    if (op_at(plan, position)->kind == IR_LOAD && !is_in_stack(op_at(plan, position)))
      join_check(plan, FOR_LANE, straight_from, position);
  }
}

// Loops within one that has been taken are left alone.
void find_scalar_loops(Plan *plan) {
  for (uint32_t position = plan->program->ops.count; position-- > 0;) {
    const IrOp *op = op_at(plan, position);
    if (op->kind != IR_BRANCH || op->label > position) continue;
    consider(plan, op->label, position + 1);
    if (plan->ops[op->label].scalar_loop) position = op->label;
  }
}

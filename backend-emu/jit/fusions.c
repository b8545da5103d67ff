// Cuts the operations into fusions, and finds what passes between them.
#include "backend-emu/jit/plan.h"

enum { LONGEST_FUSION = 256 }; // operations; compilers take more than linear time over longer ones

static Strategy strategy_of(const Plan *plan, uint32_t position) {
  const IrOp *op = op_at(plan, position);
  if (op->kind >= IR_LABEL || (op->kind == IR_SERVICE && op->service == SERVICE_SLEEP))
    return AS_CONTROL;
  if (ir_only_marks_order(op)) return AS_NOTHING;
  if (op->kind == IR_LOAD || op->kind == IR_STORE) return strategy_of_access(plan, position);
  if (plan->ops[position].result.kind != SHAPE_VARYING) return AS_SCALAR;
  bool simple = op->kind == IR_COMPUTE && isa_operations[op->operation].cost == COST_SIMPLE;
  return simple && !op->rounding ? AS_VECTOR : AS_STEPS;
}

static bool joins_fusion(Strategy strategy) {
  return strategy != AS_CONTROL && strategy != AS_STEPS;
}

// Whether two accesses are known to be in different memories.
static bool are_apart(const Plan *plan, const IrOp *a, const IrOp *b) {
  bool is_shared[] = {a->access.space == PTX_SHARED, b->access.space == PTX_SHARED};
  return is_local_access(plan, a) != is_local_access(plan, b) ||
         (is_shared[0] != is_shared[1] && a->access.space != PTX_GENERIC &&
          b->access.space != PTX_GENERIC);
}

// Accesses happen before, in or after the loop over slices. One may join a fusion only if that does
// not move it ahead of a store to the same memory.
static bool passes_a_store(const Plan *plan, uint32_t start, uint32_t position) {
  const IrOp *op = op_at(plan, position);
  if (!ir_is_access(op) || plan->ops[position].strategy == AS_STORE) return false;
  for (uint32_t earlier = start; earlier < position; earlier++) {
    const IrOp *store = op_at(plan, earlier);
    bool is_later = plan->ops[earlier].strategy == AS_STORE || has_check(plan, position);
    if (store->kind == IR_STORE && is_later && !are_apart(plan, store, op)) return true;
  }
  return false;
}

// A gather comes before the loop, so it cannot use an index from that loop.
static bool can_join(const Plan *plan, uint32_t start, uint32_t position) {
  const IrOp *op = op_at(plan, position);
  Strategy strategy = plan->ops[position].strategy;
  if (plan->ops[start].strategy == AS_STRETCH) return strategy == AS_STRETCH;
  if (!joins_fusion(strategy) || position - start == LONGEST_FUSION) return false;
  if (passes_a_store(plan, start, position)) return false;
  return !is_gather_or_scatter(plan, position) || is_scalar(plan, op->in[IR_INDEX]) ||
         !is_listed(&plan->ops[start].fusion->outputs, op->in[IR_INDEX]);
}

// Lists all that the fusion writes as its outputs. connect_fusions drops those that nothing needs.
static uint32_t form_fusion(Plan *plan, uint32_t start) {
  Fusion *fusion = plan->ops[start].fusion = ZONE_NEW(&plan->zone, Fusion, 1);
  uint32_t position = start;
  do {
    const IrOp *op = op_at(plan, position);
    fusion->has_guess |= plan->ops[position].guess != GUESS_NONE;
    if (has_check(plan, position)) join_check(plan, FOR_WARP, start, position);
    for (unsigned k = 0; k < op->input_count; k++)
      if (is_scalar(plan, op->in[k]) && !is_listed(&fusion->outputs, op->in[k]) &&
          !is_listed(&fusion->inputs, op->in[k]))
        LIST_ADD(&plan->zone, fusion->inputs) = op->in[k];
    for (unsigned k = 0; k < op->output_count; k++)
      if (!is_listed(&fusion->outputs, op->out[k]))
        LIST_ADD(&plan->zone, fusion->outputs) = op->out[k];
  } while (can_join(plan, start, ++position));
  return fusion->end = position;
}

static void keep_live_outputs(Fusion *fusion, const uint64_t *live) {
  uint32_t kept = 0;
  for (uint32_t i = 0; i < fusion->outputs.count; i++)
    if (set_has(live, fusion->outputs.items[i]))
      fusion->outputs.items[kept++] = fusion->outputs.items[i];
  fusion->outputs.count = kept;
}

static void note_live_scalars(Plan *plan, uint32_t position, const uint64_t *live) {
  PlannedFunction *function = &plan->functions[node_at(plan, position)->function];
  FOR_EACH_MEMBER(id, live, plan->flow.value_words) {
    if (!is_scalar(plan, id)) continue;
    LIST_ADD(&plan->zone, plan->ops[position].live) = id;
    if (plan->words[id] || plan->shapes[id].is_exact) continue;
    plan->words[id] = ++function->words;
    function->words += has_factor(plan->shapes[id]);
  }
}

static bool condition_dies(const Plan *plan, uint32_t position, const uint64_t *live_after) {
  const IrOp *op = op_at(plan, position);
  if ((op->kind != IR_BRANCH && op->kind != IR_EXIT) || !op->input_count) return false;
  return !set_has(live_after, op->in[0]) &&
         (op->kind == IR_EXIT || !set_has(node_at(plan, op->label)->live, op->in[0]));
}

static void connect_fusions(Plan *plan, Fusion **ending_at) {
  uint64_t *live = ZONE_NEW(&plan->zone, uint64_t, plan->flow.value_words);
  for (uint32_t position = plan->program->ops.count; position-- > 0;) {
    Fusion *before = ending_at[position];
    if (before) before->condition_dies = condition_dies(plan, position, live);
    ir_step_back(&plan->flow, position, live);
    if (before) keep_live_outputs(before, live);
    if (plan->ops[position].fusion || !joins_fusion(plan->ops[position].strategy))
      note_live_scalars(plan, position, live);
  }
}

static uint32_t count_deep_words(Plan *plan, PlannedFunction *function) {
  if (function->deep_words) return function->deep_words;
  uint32_t most = 0;
  for (uint32_t position = function->entry; position < function->end; position++) {
    const IrOp *op = op_at(plan, position);
    if (!function->can_suspend || !calls_suspending(plan, op)) continue;
    uint32_t words = count_deep_words(plan, &plan->functions[op->callee]);
    if (words > most) most = words;
  }
  return function->deep_words = function->words + most;
}

void form_fusions(Plan *plan) {
  uint32_t count = plan->program->ops.count;
  for (uint32_t f = 0; f < plan->program->functions.count; f++) {
    PlannedFunction *function = &plan->functions[f];
    for (uint32_t i = 0; i < function->awaited.count; i++)
      plan->ops[function->awaited.items[i]].mask = i;
    function->words = resume_word(function) + function->can_suspend;
  }
  for (uint32_t position = 0; position < count; position++)
    plan->ops[position].strategy = strategy_of(plan, position);
  find_stretches(plan);
  Fusion **ending_at = ZONE_NEW(&plan->zone, Fusion *, count + 1);
  for (uint32_t position = 0; position < count;) {
    Fusion **fusion = &plan->ops[position].fusion;
    position =
        joins_fusion(plan->ops[position].strategy) ? form_fusion(plan, position) : position + 1;
    ending_at[position] = *fusion;
  }
  connect_fusions(plan, ending_at);
  for (uint32_t f = 0; f < plan->program->functions.count; f++) {
    uint32_t words =
        count_deep_words(plan, &plan->functions[f]) + (f ? plan->functions[0].words : 0);
    if (words > plan->warp_words) plan->warp_words = words;
  }
}

// Cuts the operations into batches, and finds what passes between them.
#include "backend-emu/exec/state.h"
#include "backend-emu/jit/plan.h"

enum {
  LONGEST_BATCH = 256,   // operations; compilers take more than linear time over longer ones
  WIDEST_SITE = 1 << 16, // bytes; further apart, two offsets are likely to be two objects
};

static bool joins_batch(Treatment treatment) {
  return treatment != AS_STEERING && treatment != AS_STEPS;
}

static bool writes(const IrOp *op, IrValueId id) {
  for (unsigned k = 0; k < op->output_count; k++)
    if (op->out[k] == id) return true;
  return false;
}

bool has_site(const Plan *plan, const IrOp *op) {
  return (op->kind == IR_LOAD || op->kind == IR_STORE) && !is_local_access(plan, op);
}

static bool differ_only_in_offset(const IrOp *a, const IrOp *b) {
  uint64_t distance = a->access.offset - b->access.offset;
  return a->in[IR_INDEX] == b->in[IR_INDEX] && a->in[IR_BASE] == b->in[IR_BASE] &&
         a->access.scale == b->access.scale && a->access.signed_index == b->access.signed_index &&
         bytes_of(&a->access) == bytes_of(&b->access) && distance % bytes_of(&a->access) == 0 &&
         distance + WIDEST_SITE < 2 * WIDEST_SITE;
}

// Whether addresses rise from lane to lane, and by less in all than the slack round shared memory.
static bool rises_gently(const Plan *plan, const IrOp *op) {
  const Stride *strides = plan->shapes[op->in[IR_INDEX]].strides;
  uint64_t along = (uint64_t)strides[ALONG].value, across = (uint64_t)strides[ACROSS].value;
  uint64_t span = lane_offset(plan, WARP_LANES - 1, (int64_t)along, (int64_t)across);
  return strides[ALONG].known && strides[ACROSS].known && (along | across) < SHARED_SLACK &&
         (plan->row_lanes == WARP_LANES || across >= along * (plan->row_lanes - 1)) && span &&
         span * op->access.scale <= SHARED_SLACK;
}

static uint32_t site_for(Plan *plan, SiteUse use, uint32_t start, uint32_t position) {
  const IrOp *op = op_at(plan, position);
  for (uint32_t earlier = position; earlier-- > start;) {
    const IrOp *other = op_at(plan, earlier);
    if (writes(other, op->in[IR_INDEX])) break;
    if (has_site(plan, other) && differ_only_in_offset(op, other))
      return plan->ops[earlier].sites[use];
  }
  bool is_shared = op->access.offset - SHARED_WINDOW + WINDOW_SIZE / 2 < WINDOW_SIZE;
  LIST_ADD(&plan->zone, plan->sites) =
      (PlannedSite){.position = position,
                    .is_shared = is_shared,
                    .may_overhang = is_shared && use == FOR_WARP && rises_gently(plan, op)};
  return plan->sites.count - 1;
}

void join_site(Plan *plan, SiteUse use, uint32_t start, uint32_t position) {
  const IrOp *op = op_at(plan, position);
  plan->ops[position].sites[use] = site_for(plan, use, start, position);
  PlannedSite *site = &plan->sites.items[plan->ops[position].sites[use]];
  int64_t offset = offset_in_site(plan, use, position);
  if (offset < site->least) site->least = offset;
  if (offset > site->most) site->most = offset;
  site->stores |= op->kind == IR_STORE;
}

// At first its outputs are all that it writes.
static uint32_t form_batch(Plan *plan, uint32_t start) {
  Batch *batch = plan->ops[start].batch = ZONE_NEW(&plan->zone, Batch, 1);
  uint32_t position = start;
  do {
    const IrOp *op = op_at(plan, position);
    if (has_site(plan, op)) join_site(plan, FOR_WARP, start, position);
    for (unsigned k = 0; k < op->input_count; k++)
      if (is_scalar(plan, op->in[k]) && !is_listed(&batch->outputs, op->in[k]) &&
          !is_listed(&batch->inputs, op->in[k]))
        LIST_ADD(&plan->zone, batch->inputs) = op->in[k];
    for (unsigned k = 0; k < op->output_count; k++)
      if (!is_listed(&batch->outputs, op->out[k]))
        LIST_ADD(&plan->zone, batch->outputs) = op->out[k];
  } while (plan->ops[position++].treatment != AS_STORE && position - start < LONGEST_BATCH &&
           joins_batch(plan->ops[position].treatment));
  return batch->end = position;
}

static void keep_live_outputs(Batch *batch, const uint64_t *live) {
  uint32_t kept = 0;
  for (uint32_t i = 0; i < batch->outputs.count; i++)
    if (set_has(live, batch->outputs.items[i]))
      batch->outputs.items[kept++] = batch->outputs.items[i];
  batch->outputs.count = kept;
}

static void note_live_scalars(Plan *plan, uint32_t position, const uint64_t *live) {
  PlannedFunction *function = &plan->functions[node_at(plan, position)->function];
  FOR_EACH_MEMBER(id, live, plan->flow.value_words) {
    if (!is_affine(plan, id)) continue;
    LIST_ADD(&plan->zone, plan->ops[position].live) = id;
    if (plan->words[id]) continue;
    const Stride *strides = plan->shapes[id].strides;
    plan->words[id] = ++function->words;
    function->words += !strides[ALONG].known + !strides[ACROSS].known;
  }
}

static bool condition_dies(const Plan *plan, uint32_t position, const uint64_t *live_after) {
  const IrOp *op = op_at(plan, position);
  if ((op->kind != IR_BRANCH && op->kind != IR_EXIT) || !op->input_count) return false;
  return !set_has(live_after, op->in[0]) &&
         (op->kind == IR_EXIT || !set_has(node_at(plan, op->label)->live, op->in[0]));
}

static void connect_batches(Plan *plan, Batch **ending_at) {
  uint64_t *live = ZONE_NEW(&plan->zone, uint64_t, plan->flow.value_words);
  for (uint32_t position = plan->program->ops.count; position-- > 0;) {
    Batch *before = ending_at[position];
    if (before) before->condition_dies = condition_dies(plan, position, live);
    ir_step_back(&plan->flow, position, live);
    if (before) keep_live_outputs(before, live);
    if (plan->ops[position].batch || !joins_batch(plan->ops[position].treatment))
      note_live_scalars(plan, position, live);
  }
}

void form_batches(Plan *plan) {
  uint32_t count = plan->program->ops.count;
  for (uint32_t f = 0; f < plan->program->functions.count; f++) {
    PlannedFunction *function = &plan->functions[f];
    for (uint32_t i = 0; i < function->awaited.count; i++)
      plan->ops[function->awaited.items[i]].mask = i;
    function->words = (function->awaited.count + 1) / 2;
  }
  for (uint32_t position = 0; position < count; position++)
    plan->ops[position].treatment = treatment_of(plan, op_at(plan, position));
  Batch **ending_at = ZONE_NEW(&plan->zone, Batch *, count + 1);
  for (uint32_t position = 0; position < count;) {
    Batch **batch = &plan->ops[position].batch;
    position =
        joins_batch(plan->ops[position].treatment) ? form_batch(plan, position) : position + 1;
    ending_at[position] = *batch;
  }
  connect_batches(plan, ending_at);
  for (uint32_t f = 0; f < plan->program->functions.count; f++) {
    uint32_t words = plan->functions[0].words + (f ? plan->functions[f].words : 0);
    if (words > plan->warp_words) plan->warp_words = words;
  }
}

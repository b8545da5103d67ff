// Divergence analysis: where lanes can wait, and which values stay affine. Each depends on the
// other. A branch splits lanes only if its condition varies, and a value varies if some lanes write
// it while others wait with an older one that they still need. Both start from the optimistic
// answer, and are iterated to a fixed point.
#include "backend-emu/jit/plan.h"

uint32_t next_awaited(const Plan *plan, uint32_t position) {
  const PlannedFunction *function = &plan->functions[node_at(plan, position)->function];
  for (uint32_t i = 0; i < function->awaited.count; i++) {
    uint32_t label = function->awaited.items[i];
    if (label > position && plan->ops[label].awaited_from <= position) return label;
  }
  return 0;
}

// Notes that lanes may wait at a label while others run from `from` up to it. If those others can
// loop back before `from`, the range grows to match. Returns whether anything changed.
static bool await_label(Plan *plan, uint32_t label, uint32_t from) {
  PlannedOp *planned = &plan->ops[label];
  if (planned->awaited_from && planned->awaited_from <= from) return false;
  for (uint32_t position = label; position-- > from;) {
    const IrOp *op = op_at(plan, position);
    if (op->kind == IR_BRANCH && op->label < from) from = op->label;
  }
  if (!planned->awaited_from) {
    PlannedFunction *function = &plan->functions[node_at(plan, label)->function];
    LIST_ADD(&plan->zone, function->awaited) = label;
    uint32_t *labels = function->awaited.items, i = function->awaited.count - 1;
    for (; i > 0 && labels[i - 1] > label; i--) labels[i] = labels[i - 1];
    labels[i] = label;
  }
  planned->awaited_from = from;
  return true;
}

static bool visit_branch(Plan *plan, uint32_t position) {
  const IrOp *op = op_at(plan, position);
  bool splits = op->input_count && !is_uniform(plan->shapes[op->in[0]]);
  if (op->label < position) return splits && await_label(plan, position + 1, op->label);
  // Even at a uniform branch, lanes wait at the target if others are waiting before it.
  uint32_t next = next_awaited(plan, position);
  return (splits || (next && next < op->label)) && await_label(plan, op->label, position);
}

// Tables are slow to work out, so an operation is visited again only if an input has changed.
typedef struct {
  Plan *plan;
  uint32_t now, *changed_at, *visited_at; // by value, and by position
  bool *is_spoilt;
} Analysis;

static bool set_shape(Analysis *a, IrValueId id, VectorShape shape) {
  if (shape_equals(a->plan->shapes[id], shape)) return false;
  a->plan->shapes[id] = shape;
  a->changed_at[id] = ++a->now;
  return true;
}

static bool spoil(Analysis *a, IrValueId id) {
  a->is_spoilt[id] = true;
  return set_shape(a, id, VARYING_SHAPE);
}

// A value with one definition follows it, and keeps no trace of an earlier, more hopeful round.
static bool visit(Analysis *a, uint32_t position) {
  Plan *plan = a->plan;
  const IrOp *op = op_at(plan, position);
  bool is_stale = !a->visited_at[position], changed = false;
  for (unsigned k = 0; k < op->input_count; k++) {
    if (plan->shapes[op->in[k]].kind == SHAPE_UNSEEN) return false;
    is_stale |= a->changed_at[op->in[k]] > a->visited_at[position];
  }
  if (op->kind == IR_BRANCH) return visit_branch(plan, position);
  if (!is_stale) return false;
  a->visited_at[position] = ++a->now;
  VectorShape result = plan->ops[position].result = shape_of_result(plan, position);
  for (unsigned k = 0; k < op->output_count; k++) {
    IrValueId id = op->out[k];
    if (!id || a->is_spoilt[id]) continue;
    changed |= set_shape(
        a, id,
        value_of(plan, id)->stable ? result : shape_merge(&plan->tables, plan->shapes[id], result));
  }
  return changed;
}

static bool spoil_overwritten(Analysis *a, uint32_t label) {
  const Plan *plan = a->plan;
  bool changed = false;
  for (uint32_t position = plan->ops[label].awaited_from; position && position < label;
       position++) {
    const IrOp *op = op_at(plan, position);
    for (unsigned k = 0; k < op->output_count; k++)
      if (set_has(node_at(plan, label)->live, op->out[k])) changed |= spoil(a, op->out[k]);
  }
  return changed;
}

static void settle(Analysis *a) {
  for (bool changed = true; changed;) {
    changed = false;
    for (uint32_t position = 0; position < a->plan->program->ops.count; position++)
      changed |= visit(a, position);
    for (uint32_t position = 0; position < a->plan->program->ops.count; position++)
      changed |= spoil_overwritten(a, position);
  }
}

static uint32_t row_number(const Plan *plan, IrValueId id) {
  return value_of(plan, id)->row / (WARP_LANES * sizeof(u32));
}

// Whether an operation writes any of these rows, or with null any row that outlives its segment.
// Scalar operands count, since they may be copied to their rows for the interpreter's handlers.
static bool writes_any(const Plan *plan, const IrOp *op, const uint64_t *rows) {
  for (unsigned k = 0; k < op->input_count + op->output_count; k++) {
    IrValueId id = k < op->input_count ? op->in[k] : op->out[k - op->input_count];
    bool written = k < op->input_count ? is_scalar(plan, id) : id;
    if (written && !value_of(plan, id)->scratch && (!rows || set_has(rows, row_number(plan, id))))
      return true;
  }
  return false;
}

// Marks the writes that must leave waiting lanes alone. It compares rows and not values, since
// several values can share a row.
static void find_blends(Plan *plan, uint32_t label) {
  const PlannedOp *planned = &plan->ops[label];
  uint64_t *rows = ZONE_NEW(&plan->zone, uint64_t,
                            set_words(plan->program->register_bytes / (WARP_LANES * sizeof(u32))));
  FOR_EACH_MEMBER(id, node_at(plan, label)->live, plan->flow.value_words)
  if (!is_scalar(plan, id)) set_add(rows, row_number(plan, id));
  for (uint32_t position = planned->awaited_from; position < label; position++) {
    plan->ops[position].may_wait = true;
    plan->ops[position].blends |= writes_any(plan, op_at(plan, position), rows);
  }
}

// A value that may be read before it is written is varying, since its row then holds what another
// value left there.
static void spoil_undefined(Analysis *a) {
  const Plan *plan = a->plan;
  for (uint32_t f = 0; f < plan->program->functions.count; f++) {
    const uint64_t *live = node_at(plan, plan->functions[f].entry)->live;
    FOR_EACH_MEMBER(id, live, plan->flow.value_words) spoil(a, id);
  }
}

void find_shapes_and_waits(Plan *plan) {
  uint32_t values = plan->program->values.count;
  Analysis analysis = {.plan = plan,
                       .changed_at = ZONE_NEW(&plan->zone, uint32_t, values),
                       .visited_at = ZONE_NEW(&plan->zone, uint32_t, plan->program->ops.count),
                       .is_spoilt = ZONE_NEW(&plan->zone, bool, values)};
  spoil_undefined(&analysis);
  settle(&analysis);
  // Values in unreachable code have no shape yet.
  for (IrValueId id = 1; id < values; id++)
    if (plan->shapes[id].kind == SHAPE_UNSEEN) spoil(&analysis, id);
  settle(&analysis);
  for (uint32_t position = 0; position < plan->program->ops.count; position++) {
    PlannedOp *planned = &plan->ops[position];
    if (planned->awaited_from) find_blends(plan, position);
    if (!node_at(plan, position)->function) continue;
    // Other lanes may be in the same function, by another call.
    planned->may_wait = true;
    planned->blends |= writes_any(plan, op_at(plan, position), NULL);
  }
}

// Which variables a lane still needs when it is at each label.
#include <string.h>

#include "backend-emu/jit/plan.h"

static bool ends_path(const IrOp *op) {
  return op->kind == IR_RETURN ||
         ((op->kind == IR_BRANCH || op->kind == IR_EXIT) && !op->input_count);
}

void step_back(const Plan *plan, uint32_t position, uint64_t *live) {
  const IrOp *op = op_at(plan, position);
  if (ends_path(op)) memset(live, 0, plan->set_words * sizeof *live);
  for (uint32_t i = 0; op->kind == IR_BRANCH && i < plan->set_words; i++)
    live[i] |= plan->ops[op->label].live_bits[i];
  for (unsigned k = 0; k < op->output_count; k++)
    live[op->out[k] / 64] &= ~(1ULL << op->out[k] % 64);
  for (unsigned k = 0; k < op->input_count; k++)
    if (is_variable(plan, op->in[k])) set_add(live, op->in[k]);
}

void find_liveness(Plan *plan) {
  uint32_t count = plan->program->ops.count;
  plan->set_words = plan->program->values.count / 64 + 1;
  size_t bytes = plan->set_words * sizeof(uint64_t);
  for (uint32_t position = 0; position < count; position++)
    if (op_at(plan, position)->kind == IR_LABEL)
      plan->ops[position].live_bits = zone_allocate(&plan->zone, bytes);
  uint64_t *live = zone_allocate(&plan->zone, bytes);
  for (bool changed = true; changed;) {
    changed = false;
    memset(live, 0, bytes);
    for (uint32_t position = count; position-- > 0;) {
      step_back(plan, position, live);
      uint64_t *at_label = plan->ops[position].live_bits;
      if (!at_label || memcmp(at_label, live, bytes) == 0) continue;
      memcpy(at_label, live, bytes);
      changed = true;
    }
  }
}

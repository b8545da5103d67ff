// A kernel such as a matrix product takes long to compile, and spends its time on the arithmetic in
// its loops. So a long run of operations outside them, such as the one that stores a tile of
// results, is left to the interpreter as a stretch. If that proves a mistake, the next plan is
// advised of it.
#include "backend-emu/jit/plan.h"

enum {
  SHORTEST_STRETCH = 32,
  LEAST_ARITHMETIC = 128, // operations in loops; a kernel with fewer is compiled whole
};

static bool is_arithmetic(const IrOp *op) {
  return op->kind == IR_COMPUTE && lane_is_float(isa_operations[op->operation].result);
}

// Scalars take little time to compile.
static bool is_work(const Plan *plan, uint32_t position) {
  Strategy strategy = plan->ops[position].strategy;
  return strategy == AS_VECTOR || strategy == AS_STORE || strategy == AS_STEPS;
}

static bool can_be_in_stretch(const Plan *plan, uint32_t position) {
  const PlannedOp *planned = &plan->ops[position];
  return planned->strategy != AS_CONTROL && !planned->advice.is_hot &&
         !node_at(plan, position)->in_loop;
}

void find_stretches(Plan *plan) {
  uint32_t end = plan->functions[0].end, inside = 0, outside = 0;
  for (uint32_t position = 0; position < end; position++)
    *(node_at(plan, position)->in_loop ? &inside : &outside) +=
        is_arithmetic(op_at(plan, position));
  if (inside < LEAST_ARITHMETIC || inside < outside) return;
  for (uint32_t start = 0, position = 0, length = 0; position < end; position++) {
    if (can_be_in_stretch(plan, position)) {
      length += is_work(plan, position) && !ir_is_move(op_at(plan, position));
      continue;
    }
    for (; length >= SHORTEST_STRETCH && start < position; start++)
      plan->ops[start].strategy = AS_STRETCH;
    start = position + 1;
    length = 0;
  }
}

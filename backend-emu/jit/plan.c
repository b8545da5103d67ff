// The passes that plan a kernel, in order.
#include "backend-emu/jit/plan.h"

#include "support/align.h"

BlockLayout layout_of(const uint32_t block[3]) {
  bool is_open = block[1] * block[2] == 1 && block[0] > 1 && block[0] % WARP_LANES;
  return (BlockLayout){{is_open ? 0 : block[0], block[1], block[2]}};
}

static uint32_t threads_of(BlockLayout layout) {
  uint32_t threads = layout.size[0] * layout.size[1] * layout.size[2];
  return threads ? (uint32_t)align_up(threads, WARP_LANES) : MAX_THREADS;
}

static void find_functions(Plan *plan) {
  const IrProgram *program = plan->program;
  plan->functions = ZONE_NEW(&plan->zone, PlannedFunction, program->functions.count);
  for (uint32_t f = 0; f < program->functions.count; f++) {
    const IrFunction *function = &program->functions.items[f];
    plan->functions[f] = (PlannedFunction){.entry = function->entry, .end = function->end};
    plan->ops[function->entry].is_entry = true;
  }
}

// Marks where a warp can enter compiled code: after a barrier or a call, and at the head of a loop.
static void find_entries(Plan *plan) {
  for (uint32_t position = 0; position < plan->program->ops.count; position++) {
    const IrOp *op = op_at(plan, position);
    if (op->kind == IR_BARRIER || op->kind == IR_CALL) plan->ops[position + 1].is_entry = true;
    if (op->kind == IR_BRANCH && op->label < position) plan->ops[op->label].is_entry = true;
  }
}

// Recursion would need Scalars without limit, so there a barrier is left to the interpreter.
static void find_suspending_functions(Plan *plan) {
  for (bool changed = true; changed;) {
    changed = false;
    for (uint32_t position = 0; position < plan->program->ops.count; position++) {
      const IrOp *op = op_at(plan, position);
      uint32_t f = node_at(plan, position)->function;
      if (plan->functions[f].can_suspend || (f && plan->program->functions.items[f].recursive))
        continue;
      changed |= plan->functions[f].can_suspend =
          op->kind == IR_BARRIER || calls_suspending(plan, op);
    }
  }
}

static void run_passes(Plan *plan, const PlanRequest *request) {
  const IrProgram *program = plan->program;
  plan->ops = ZONE_NEW(&plan->zone, PlannedOp, program->ops.count + 1);
  plan->shapes = ZONE_NEW(&plan->zone, VectorShape, program->values.count);
  plan->words = ZONE_NEW(&plan->zone, uint32_t, program->values.count);
  plan->tables = tables_for(&plan->zone, threads_of(plan->layout));
  plan->flow = ir_flow_of(program, &plan->zone);
  for (uint32_t position = 0; position < program->ops.count; position++) {
    if (request->advice) plan->ops[position].advice = request->advice[position];
    plan->points_to_stack |= op_at(plan, position)->kind == IR_FRAME_ADDRESS;
  }
  ir_find_liveness(&plan->flow);
  find_functions(plan);
  find_entries(plan);
  find_suspending_functions(plan);
  shape_invariants(plan);
  prepare_guesses(plan);
  find_shapes_and_waits(plan);
  form_fusions(plan);
  settle_checks(plan);
  find_scalar_loops(plan);
}

static bool try_planning(Plan *plan, const PlanRequest *request) {
  if (setjmp(*plan->zone.escape)) return false;
  run_passes(plan, request);
  return true;
}

bool plan_kernel(Plan *plan, PlanRequest request) {
  plan->parameters = request.parameters;
  plan->program = request.program;
  plan->layout = request.layout;
  plan->vector_lanes = request.vector_lanes;
  jmp_buf escape;
  plan->zone.escape = &escape;
  bool planned = try_planning(plan, &request);
  plan->zone.escape = NULL;
  return planned;
}

// Turns a program's operations into the steps that warps run.
#include <stdlib.h>
#include <string.h>

#include "backend-emu/exec/engine.h"
#include "backend-emu/exec/handlers.h"
#include "backend-emu/exec/matrix_steps.h"
#include "backend-emu/exec/reductions.h"
#include "backend-emu/exec/run_ahead.h"
#include "support/align.h"

enum { LONGEST_CHAIN = 256, WIDE_ROW_BYTES = WARP_LANES * sizeof(u64) };

// The builder runs twice over the program: first with no array, to count the steps and find their
// places, and then to fill them in.
typedef struct {
  const ExecKernel *kernel;
  const SimdHandlers *simd;
  StepMode mode;
  Step *steps;
  uint32_t *step_at;
  uint32_t count, cache_count;
  uint32_t factors, factor_bytes; // the place among the caches that matrix products share
  const IrOp *op;
} StepBuilder;

static void add(StepBuilder *c, Step step) {
  step.op = c->op;
  if (c->steps) c->steps[c->count] = step;
  c->count++;
}

static uint32_t input_row(const StepBuilder *c, unsigned index) {
  return row_of(c->kernel, c->op->in[index]);
}

static bool needs_blend(const StepBuilder *c, unsigned output) {
  return c->mode != CONVERGED && !c->kernel->program.values.items[c->op->out[output]].scratch;
}

// A result that must be blended goes to a spare row first.
static uint32_t output_row(const StepBuilder *c, unsigned output) {
  if (!needs_blend(c, output)) return row_of(c->kernel, c->op->out[output]);
  return c->kernel->code.spare_rows + output * WIDE_ROW_BYTES;
}

static void add_blend(StepBuilder *c, unsigned output, uint32_t from) {
  IrValueId to = c->op->out[output];
  add(c, (Step){.run = c->simd->lanes->blend[is_wide(c->kernel, to)],
                .row = {row_of(c->kernel, to), from}});
}

static void add_blends(StepBuilder *c) {
  for (unsigned k = 0; k < c->op->output_count; k++)
    if (needs_blend(c, k)) add_blend(c, k, output_row(c, k));
}

static void add_rounded(StepBuilder *c, const Step *steps, unsigned count, IrRounding rounding) {
  if (rounding) add(c, (Step){.run = run_set_rounding, .offset = rounding});
  for (unsigned i = 0; i < count; i++) add(c, steps[i]);
  if (rounding) add(c, (Step){.run = run_set_rounding, .offset = ROUND_NEAREST});
}

static void add_computation(StepBuilder *c) {
  const IrOp *op = c->op;
  if (ir_is_move(op) && needs_blend(c, 0)) {
    add_blend(c, 0, input_row(c, 0));
    return;
  }
  Step step = {.run = c->simd->compute[op->operation], .row = {output_row(c, 0)}};
  for (unsigned k = 0; k < op->input_count; k++) step.row[k + 1] = input_row(c, k);
  add_rounded(c, &step, 1, op->rounding);
  add_blends(c);
}

static void add_special(StepBuilder *c) {
  const LaneHandlers *lanes = c->simd->lanes;
  Step step = {.run = run_special, .row = {output_row(c, 0)}};
  if (c->op->kind == IR_FRAME_ADDRESS) {
    step.run = lanes->frame_address;
  } else if (c->op->special == SPECIAL_LANE) {
    step.run = lanes->lane_number;
  } else if (c->op->special <= SPECIAL_BLOCK_Z) {
    step.run = c->op->special <= SPECIAL_THREAD_Z ? lanes->thread_index : lanes->block_index;
    step.offset = c->op->special % 3;
  }
  add(c, step);
  add_blends(c);
}

static Handler *access_handler(const StepBuilder *c) {
  const IrOp *op = c->op;
  const AccessHandlers *handlers = c->simd->access;
  bool stores = op->kind == IR_STORE;
  unsigned size = first_lane(op->access.size), count = first_lane(op->access.count);
  bool wide_index = is_wide(c->kernel, op->in[IR_INDEX]);
  if (op->kind == IR_ATOMIC)
    return op->access.count == 1 ? handlers->atomic[wide_index][size] : run_wide_atomic;
  if (op->kind == IR_ASYNC_TRACK) return run_track_copies;
  if (op->kind == IR_ASYNC_POLL) return run_poll_copies;
  if (ir_issues_copy(op)) return run_issue_copy;
  if (op->access.indivisible) return run_access_by_lane;
  if (op->access.place == PLACE_GENERIC) return handlers->generic[stores][wide_index][size][count];
  return op->access.count == 1 ? handlers->frame[stores][size] : handlers->frame_vector;
}

static uint32_t new_cache(StepBuilder *c) {
  return c->kernel->code.caches + c->cache_count++ * (uint32_t)sizeof(InlineCache);
}

static void add_access(StepBuilder *c) {
  const IrOp *op = c->op;
  const IrAccess *access = &op->access;
  uint32_t bytes = (uint32_t)access->size * access->count;
  Step step = {.offset = access->offset,
               .scale = access->scale,
               .index_sign = access->signed_index ? -1 : 0};
  if (access->place == PLACE_GENERIC) {
    step.cache = new_cache(c);
    step.has_lines = bytes % access->scale == 0;
    step.shift = step.has_lines ? (uint8_t)first_lane(bytes / access->scale) : 0;
  }
  for (unsigned k = 0; k < op->input_count; k++) step.row[k] = input_row(c, k);
  for (unsigned k = 0; op->kind == IR_LOAD && k < op->output_count; k++)
    step.row[IR_DATA + k] = output_row(c, k);
  if (op->kind == IR_ATOMIC && op->access.count == 1)
    step.row[ATOMIC_RESULT] = row_of(c->kernel, op->out[0]);
  const Observer *observer = c->kernel->observer;
  if (observer && observer->access && ir_is_access(op) && access->place == PLACE_GENERIC &&
      !(observer->skips_access && op->origin && observer->skips_access(op->origin))) {
    step.run = c->simd->watch->access;
    add(c, step);
  }
  if (access->is_annotated) add(c, (Step){.run = run_annotation});
  step.run = access_handler(c);
  add(c, step);
  if (op->kind == IR_LOAD) add_blends(c);
  step.run = run_poll;
  if (access->polls && !access->is_dropped) add(c, step);
}

static void add_transfer(StepBuilder *c, uint32_t position) {
  const IrOp *op = c->op;
  const LaneHandlers *lanes = c->simd->lanes;
  bool conditional = op->input_count, backward = op->label < position;
  Step step = {.row = {input_row(c, 0)}, .flip = op->negated ? ALL_LANES : 0};
  if (c->kernel->observer && c->kernel->observer->branch && conditional) {
    step.run = c->simd->watch->branch;
    add(c, step);
  }
  if (op->kind == IR_EXIT) {
    step.run = conditional ? lanes->exit : run_exit;
  } else {
    step.run = conditional ? (backward ? lanes->loop : lanes->branch)
                           : (backward ? lanes->repeat : lanes->jump);
    step.position = op->label;
    if (c->steps) step.target = &c->steps[c->step_at[op->label]];
  }
  add(c, step);
}

static void add_collective(StepBuilder *c) {
  const IrOp *op = c->op;
  Step step = {.run = run_collective, .row[COLLECTIVE_OPERANDS] = row_of(c->kernel, op->out[0])};
  for (unsigned k = 0; k < COLLECTIVE_OPERANDS; k++) step.row[k] = input_row(c, k);
  if (collective_is_shuffle(op->collective.kind) && op->out[0] && !op->out[1] &&
      !c->kernel->observer)
    step.run = c->simd->lanes->shuffle[op->collective.kind];
  if (op->collective.kind == COLLECTIVE_SYNC && !c->kernel->observer)
    step.run = c->simd->lanes->sync_warp;
  add(c, step);
}

static uint32_t room_for_factors(StepBuilder *c) {
  uint32_t bytes = 2 * matrix_factor_bytes(32 / matrix_element_bits(c->op->matrix.a));
  if (bytes <= c->factor_bytes) return c->factors;
  c->factors = (uint32_t)align_up(new_cache(c), ROW_ALIGNMENT);
  c->factor_bytes = bytes;
  c->cache_count += (bytes + ROW_ALIGNMENT) / sizeof(InlineCache);
  return c->factors;
}

// Whether the operation before is a product of the same kind, which had these inputs too. Under an
// observer, registers can change between the two.
static bool shares_inputs(const StepBuilder *c, unsigned first, unsigned end) {
  const IrOp *op = c->op, *before = op - 1;
  if (c->kernel->observer || before->kind != IR_MATRIX ||
      memcmp(&op->matrix, &before->matrix, sizeof op->matrix) != 0)
    return false;
  for (unsigned k = first; k < end; k++) {
    if (op->in[k] != before->in[k]) return false;
    for (unsigned i = 0; i < before->output_count; i++)
      if (op->in[k] == before->out[i]) return false;
  }
  return true;
}

static void add_product(StepBuilder *c) {
  const IrOp *op = c->op;
  Step steps[MATRIX_STEPS] = {{.run = c->simd->matrix, .cache = room_for_factors(c)}};
  if (shares_inputs(c, MATRIX_A, MATRIX_B)) steps[FACTORS_STEP].offset |= KEEPS_A;
  if (shares_inputs(c, MATRIX_B, MATRIX_C)) steps[FACTORS_STEP].offset |= KEEPS_B;
  for (unsigned k = 0; k < MATRIX_C; k++) steps[FACTORS_STEP].row[k] = input_row(c, k);
  for (unsigned k = MATRIX_C; k < MATRIX_INPUTS; k++)
    steps[SUMS_STEP].row[k - MATRIX_C] = input_row(c, k);
  for (unsigned k = 0; k < op->output_count; k++)
    steps[RESULTS_STEP].row[k] = row_of(c->kernel, op->out[k]);
  add_rounded(c, steps, MATRIX_STEPS, op->matrix.rounding);
}

// Lists the inputs and then the results, for a handler that writes only the active lanes.
static void add_with_rows(StepBuilder *c, Handler *handler) {
  const IrOp *op = c->op;
  Step step = {.run = handler, .cache = new_cache(c)};
  for (unsigned k = 0; k < op->input_count; k++) step.row[k] = input_row(c, k);
  for (unsigned k = 0; k < op->output_count; k++)
    step.row[op->input_count + k] = row_of(c->kernel, op->out[k]);
  add(c, step);
}

static void add_operation(StepBuilder *c, uint32_t position) {
  static Handler *const general[] = {
      [IR_FENCE] = run_fence,
      [IR_SERVICE] = run_service,
      [IR_OBSERVE] = run_observe,
      [IR_CALL] = run_call,
      [IR_RETURN] = run_return,
      [IR_BARRIER] = run_barrier,
      [IR_TEXTURE] = run_texture,
      [IR_ASYNC_COMMIT] = run_commit_copies,
      [IR_ASYNC_WAIT] = run_wait_for_copies,
  };
  if (ir_only_marks_order(c->op)) return;
  if (c->mode == FOLLOWED && c->op->kind != IR_LABEL && c->op->kind != IR_OBSERVE)
    add(c, (Step){.run = run_report_operation});
  if (c->kernel->observer && c->kernel->observer->keeper && run_ahead_must_avoid(c->op))
    add(c, (Step){.run = run_unless_ahead});
  switch (c->op->kind) {
    case IR_COMPUTE: add_computation(c); break;
    case IR_SPECIAL:
    case IR_FRAME_ADDRESS: add_special(c); break;
    case IR_LOAD:
    case IR_STORE:
    case IR_ASYNC_TRACK:
    case IR_ASYNC_POLL:
    case IR_ATOMIC: add_access(c); break;
    case IR_BRANCH:
    case IR_EXIT: add_transfer(c, position); break;
    case IR_ANNOTATION:
      add(c, (Step){.run = c->op->input_count ? c->simd->watch->index : run_annotation,
                    .row = {input_row(c, 0), input_row(c, 1)}});
      break;
    case IR_COLLECTIVE: add_collective(c); break;
    case IR_MATRIX: add_product(c); break;
    case IR_LOAD_TILES:
    case IR_STORE_TILES: add_with_rows(c, c->simd->choose_tile_mover(c->op)); break;
    case IR_ASYNC_COPY: add_with_rows(c, run_copy); break;
    case IR_LABEL:
      if (c->mode != CONVERGED) add(c, (Step){.run = c->simd->lanes->label, .position = position});
      break;
    default: add(c, (Step){.run = general[c->op->kind]}); break;
  }
}

static void add_all(StepBuilder *c) {
  const IrOps *ops = &c->kernel->program.ops;
  c->count = c->cache_count = c->factor_bytes = 0;
  for (uint32_t position = 0; position < ops->count; position++) {
    c->op = &ops->items[position];
    if (position % LONGEST_CHAIN == LONGEST_CHAIN - 1)
      add(c,
          (Step){.run = c->simd->lanes->jump, .target = c->steps ? &c->steps[c->count + 1] : NULL});
    c->step_at[position] = c->count;
    add_operation(c, position);
  }
}

bool code_build(ExecKernel *kernel) {
  KernelSteps *code = &kernel->code;
  code->spare_rows = (uint32_t)sizeof(Warp) + kernel->program.register_bytes;
  code->caches = code->spare_rows + IR_MAX_OUTPUTS * WIDE_ROW_BYTES;
  code->defers_reductions = !exec_observer && reductions_can_wait(&kernel->program);
  StepMode last = kernel->observer && kernel->observer->operation ? FOLLOWED : DIVERGED;
  for (StepMode mode = CONVERGED; mode <= last; mode++) {
    StepBuilder c = {.kernel = kernel, .simd = vector_unit()->handlers, .mode = mode};
    c.step_at = code->step_at[mode] = calloc(kernel->program.ops.count, sizeof *c.step_at);
    if (!c.step_at) return false;
    add_all(&c);
    void *steps;
    if (posix_memalign(&steps, ROW_ALIGNMENT, c.count * sizeof(Step)) != 0) return false;
    c.steps = code->steps[mode] = steps;
    add_all(&c);
    code->warp_bytes = code->caches + c.cache_count * (uint32_t)sizeof(InlineCache);
  }
  return true;
}

static const Step *end_of_steps(Warp *w, const Step *step) {
  (void)w;
  (void)step;
  return END_OF_STEPS;
}

static void add_all_apart(StepBuilder *c, BlendsAt *blends, const void *user, const Step **at) {
  const IrOps *ops = &c->kernel->program.ops;
  c->count = c->cache_count = c->factor_bytes = 0;
  for (uint32_t position = 0; position < ops->count; position++) {
    c->op = &ops->items[position];
    if (c->op->kind >= IR_LABEL && c->op->kind != IR_COLLECTIVE) continue;
    c->mode = blends(user, position) ? DIVERGED : CONVERGED;
    if (at) at[position] = &c->steps[c->count];
    add_operation(c, position);
    add(c, (Step){.run = end_of_steps});
  }
}

bool code_build_standalone_steps(const ExecKernel *kernel, BlendsAt *blends, const void *user,
                                 StandaloneSteps *standalone) {
  StepBuilder c = {.kernel = kernel, .simd = vector_unit()->handlers};
  add_all_apart(&c, blends, user, NULL);
  c.steps = standalone->steps = calloc(c.count + 1, sizeof *c.steps);
  standalone->at = calloc(kernel->program.ops.count + 1, sizeof *standalone->at);
  if (!standalone->steps || !standalone->at) return false;
  add_all_apart(&c, blends, user, standalone->at);
  return true;
}

void code_free_standalone_steps(StandaloneSteps *standalone) {
  free(standalone->steps);
  free((void *)standalone->at);
}

void code_free(KernelSteps *code) {
  for (StepMode mode = CONVERGED; mode < MODE_COUNT; mode++) {
    free(code->steps[mode]);
    free(code->step_at[mode]);
  }
}

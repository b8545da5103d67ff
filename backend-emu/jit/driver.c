// Passes a warp between compiled code and the interpreter.
//
// Compiled code handles the usual cases. For the rest it takes a side exit: it puts its scalars
// into rows and parks its waiting lanes, and the interpreter then has a warp like any other. A warp
// comes back at the start of a turn, a call or a return, if its values and its waiting lanes are as
// the plan expects.
#include <stdlib.h>
#include <string.h>

#include "backend-emu/exec/fault.h"
#include "backend-emu/exec/handlers.h"
#include "backend-emu/jit/compiled.h"
#include "support/os.h"
#include "support/settings.h"

enum { DEEPEST_NESTING = 128 };         // of C functions, before the host's stack is unwound
enum { LONGEST_SCALAR_LOOP = 1 << 20 }; // iterations of one lane

// Where the innermost function left compiled code. It is stored after a block's bounds checks, and
// before its trials.
typedef struct {
  LeaveReason reason;
  uint32_t position, lanes;
  Frame *frame, *unwound; // the second is that of the function that left last
  uint32_t failed_fusion; // where the fusion starts whose failure was the cause, or 0
  uint32_t errand;        // for compiled code to set when nobody samples it
} SideExit;

static size_t side_exit_offset(const Plan *plan) {
  return sizeof(NativeBlock) + plan->checks.count * sizeof(BoundsCheck);
}

static SideExit *side_exit_of(const Warp *w) {
  return (SideExit *)((char *)w->block->native_block + side_exit_offset(plan_of(w)));
}

static void explain(const Warp *w, uint32_t position, const char *what) {
  atomic_bool *explained = compiled_of(w)->explained;
  if (!explained || atomic_exchange(&explained[position], true)) return;
  UserLine place = user_line_of(w->kernel, w->frame, op_at(plan_of(w), position));
  message_at(MESSAGE_DETAIL, place.file, place.line, "the interpreter %s, in kernel '%s'", what,
             w->kernel->info.plain_name);
}

static uint32_t set_aside_waiting(Warp *w, Scalars *s, Frame *frame,
                                  const PlannedFunction *function) {
  uint32_t *waiting = (uint32_t *)s, all = 0;
  for (uint32_t i = 0; i < function->awaited.count; i++) {
    uint32_t label = function->awaited.items[i];
    if (!waiting[i]) continue;
    scalars_to_rows(w, s, &plan_of(w)->ops[label].live, waiting[i]);
    warp_set_aside(w, (ParkedLanes){.lanes = waiting[i], .position = label, .frame = frame});
    all |= waiting[i];
    waiting[i] = 0;
  }
  return all;
}

// The active lanes have their values in rows already.
static NativeOutcome take_side_exit(Warp *w, Scalars *s, u32 position, u32 active,
                                    LeaveReason reason) {
  SideExit *side_exit = side_exit_of(w);
  if (reason == LEAVE_AFTER_CALLEE)
    side_exit->unwound = side_exit->unwound->caller;
  else
    *side_exit = (SideExit){reason, position, active, w->frame, .unwound = w->frame};
  Frame *frame = side_exit->unwound;
  uint32_t staying = active | set_aside_waiting(w, s, frame, function_at(plan_of(w), position));
  uint32_t returned = frame->lanes & w->alive & ~staying;
  if (frame->caller && returned) {
    frame->lanes &= ~returned;
    warp_set_aside(
        w, (ParkedLanes){.lanes = returned, .position = frame->resume, .frame = frame->caller});
  }
  return NATIVE_LEFT;
}

static NativeOutcome leave(Warp *w, Scalars *s, u32 position, u32 active, LeaveReason reason) {
  scalars_to_rows(w, s, &plan_of(w)->ops[position].live, active);
  return take_side_exit(w, s, position, active, reason);
}

static void set_errand(const Warp *w, uint32_t errand) { *w->block->native_block->errand = errand; }

static NativeOutcome interpret_fusion(Warp *w, Scalars *s, u32 start, u32 active) {
  const Compiled *compiled = compiled_of(w);
  const Plan *plan = &compiled->plan;
  const Fusion *fusion = plan->ops[start].fusion;
  if (plan->ops[start].strategy != AS_STRETCH)
    explain(w, start, "does a stretch whose addresses compiled code cannot vouch for");
  scalars_to_rows(w, s, &fusion->inputs, active);
  w->active = active;
  for (uint32_t position = start; position < fusion->end; position++) {
    const Step *step = compiled->steps.at[position];
    while (step && step != END_OF_STEPS) step = step->run(w, step);
    if (!step) return NATIVE_FAILED;
  }
  bool affine = true;
  for (uint32_t i = 0; i < fusion->outputs.count; i++) {
    IrValueId id = fusion->outputs.items[i];
    bool is_certain = plan->shapes[id].is_exact && !fusion->has_guess;
    affine &= is_certain || !is_scalar(plan, id) || scalar_from_row(w, s, id, active);
  }
  if (affine) return NATIVE_DONE;

  // The fusion's own results are right only in their rows.
  const ValueIds *live = &plan->ops[fusion->end].live;
  for (uint32_t i = 0; i < live->count; i++)
    if (!is_listed(&fusion->outputs, live->items[i]))
      scalars_to_rows(w, s, &(ValueIds){&live->items[i], 1, 1}, active);
  take_side_exit(w, s, fusion->end, active, LEAVE_AT_OPERATION);
  side_exit_of(w)->failed_fusion = start;
  return NATIVE_LEFT;
}

static NativeOutcome interpret(Warp *w, Scalars *s, u32 start, u32 active) {
  uint64_t began = os_nanoseconds();
  set_errand(w, errand_of_interpreter(&w->kernel->program, start));
  NativeOutcome outcome = interpret_fusion(w, s, start, active);
  set_errand(w, 0);
  note_loss(compiled_of(w)->losses, plan_of(w), start, began);
  return outcome;
}

// Runs a warp until it stops. The blame goes to the block's latest side exit.
static void interpret_from(Warp *w, const Step *step) {
  if (!step) return;
  const SideExit *side_exit = side_exit_of(w);
  uint32_t fusion = side_exit->failed_fusion;
  uint64_t began = fusion ? os_nanoseconds() : 0;
  set_errand(w, errand_of_interpreter(&w->kernel->program, fusion ? fusion : side_exit->position));
  warp_run_from(w, step);
  set_errand(w, 0);
  if (fusion) note_loss(compiled_of(w)->losses, plan_of(w), fusion, began);
}

static u32 find_callee(Warp *w, u32 position, u64 address) {
  const IrProgram *program = &w->kernel->program;
  const IrOp *op = &program->ops.items[position];
  if (w->fuel <= 1 || (w->frame->depth + 1) % DEEPEST_NESTING == 0) return 0;
  if (op->callee != PTX_NONE) {
    w->fuel -= !w->spinning;
    return op->callee;
  }
  const IrFunction *callee = function_with_address(program, address);
  return callee ? (u32)(callee - program->functions.items) : 0;
}

static bool enter_callee(Warp *w, u32 position, u32 callee, u32 active) {
  const IrProgram *program = &w->kernel->program;
  return warp_enter_call(w, &program->ops.items[position], &program->functions.items[callee],
                         active);
}

static void leave_callee(Warp *w) { warp_leave_call(w, w->frame->lanes); }

// A repeatable run must not show which engine ran. So there a scalar loop runs only where the
// interpreter would not have paused, and would have used the same fuel: that of the longest lane.
static u32 scalar_loop_limit(Warp *w, NativeBlock *b, u32 head) {
  const Compiled *compiled = compiled_of(w);
  const ScalarLoop *loop = compiled->plan.ops[head].scalar_loop;
  bool is_repeatable = w->block->launch->clock;
  if (is_repeatable && (w->fuel <= 0 || loop->back_edges > 1)) return 0;
  Trial *trials = (Trial *)((char *)b + side_exit_offset(&compiled->plan) + sizeof(SideExit));
  if (!trial_chooses_second(&trials[loop->number], &compiled->scores[loop->number])) return 0;
  return is_repeatable ? (u32)w->fuel : LONGEST_SCALAR_LOOP;
}

static u64 evaluate(u32 operation, u64 a, u64 b, u64 c, u64 d) {
  return isa_operations[operation].evaluate((u64[]){a, b, c, d});
}

// The label from which compiled code goes on as this step would, or PTX_NONE.
static uint32_t entry_for(const Warp *w, const Step *step) {
  const Plan *plan = plan_of(w);
  uint32_t position = position_of(w, step->op);
  if (step->op->kind != IR_LABEL) position--;
  while (ir_only_marks_order(op_at(plan, position))) position--; // those have no steps
  for (; position != PTX_NONE && op_at(plan, position)->kind == IR_LABEL; position--)
    if (plan->ops[position].is_entry) return position;
  return PTX_NONE;
}

static bool groups_fit_plan(const Warp *w, uint32_t entry) {
  for (uint32_t i = 0; i < w->group_count; i++) {
    const ParkedLanes *group = &w->groups[i];
    uint32_t from = plan_of(w)->ops[group->position].awaited_from;
    if (group->state != GROUP_READY || group->frame->depth > w->frame->depth) return false;
    if (group->frame == w->frame && (!from || from > entry || group->position <= entry))
      return false;
  }
  return true;
}

// Makes scalars of the values that are live at a label. One scalar must fit every lane that
// needs the value, active or waiting.
static bool take_scalars(Warp *w, Scalars *s, uint32_t label, uint32_t entry) {
  const Plan *plan = plan_of(w);
  const ValueIds *live = &plan->ops[label].live;
  for (uint32_t v = 0; v < live->count; v++) {
    IrValueId id = live->items[v];
    uint32_t lanes = set_has(node_at(plan, entry)->live, id) ? w->active : 0;
    for (const ParkedLanes *group = w->groups; group < w->groups + w->group_count; group++)
      if (group->frame == w->frame && set_has(node_at(plan, group->position)->live, id))
        lanes |= group->lanes;
    if (!scalar_from_row(w, s, id, lanes)) return false;
  }
  return true;
}

static bool take_over(Warp *w, Scalars *s, uint32_t entry) {
  if (!groups_fit_plan(w, entry) || !take_scalars(w, s, entry, entry)) return false;
  for (uint32_t i = 0; i < w->group_count; i++)
    if (w->groups[i].frame == w->frame && !take_scalars(w, s, w->groups[i].position, entry))
      return false;
  uint32_t *waiting = (uint32_t *)s, kept = 0;
  for (uint32_t i = 0; i < w->group_count; i++) {
    const ParkedLanes *group = &w->groups[i];
    if (group->frame == w->frame)
      waiting[plan_of(w)->ops[group->position].mask] |= group->lanes;
    else
      w->groups[kept++] = *group;
  }
  w->group_count = kept;
  return true;
}

// Returns a step at which compiled code may be tried again, or null if the warp has stopped.
static const Step *follow_up(Warp *w, NativeOutcome outcome) {
  w->resume = NULL;
  if (outcome == NATIVE_DONE) {
    w->active = w->frame->caller ? w->frame->lanes & w->alive : 0;
    if (w->active) return run_return(w, NULL);
    if (!w->frame->caller) w->alive = 0;
    return warp_choose(w);
  }
  if (outcome == NATIVE_AT_BARRIER) warp_arrive_natively(w);
  if (outcome == NATIVE_AT_OTHER_BARRIER) {
    run_barrier(w, &(Step){.op = op_at(plan_of(w), w->native_barrier)});
    w->resume = NULL;
  }
  if (outcome != NATIVE_LEFT) return NULL;
  const SideExit *side_exit = side_exit_of(w);
  const Step *step = warp_go_to(w, side_exit->frame, side_exit->lanes, side_exit->position);
  if (side_exit->reason == LEAVE_FOR_PAUSE)
    return warp_end_turn(w, &(Step){.target = step, .position = side_exit->position});
  if (step->op->kind == IR_CALL) return step->run(w, step);
  explain(w, side_exit->position, "takes over a warp here");
  interpret_from(w, step);
  return NULL;
}

static void run_from(Warp *w, const Step *step) {
  const Compiled *compiled = compiled_of(w);
  while (step) {
    uint32_t entry = entry_for(w, step);
    uint32_t function = entry == PTX_NONE ? 0 : node_at(&compiled->plan, entry)->function;
    Scalars *s = warp_scalars(w) + (function ? compiled->plan.functions[0].words : 0);
    if (function) memset(s, 0, compiled->plan.functions[function].words * sizeof *s);
    if (entry == PTX_NONE || !take_over(w, s, entry)) break;
    if (!function) w->native_entry = entry ? entry : NATIVE_START;
    step = follow_up(w, function ? compiled->exports->callees[function](
                                       w, s, w->block->native_block, entry, w->active, false)
                                 : warp_run_natively(w));
  }
  interpret_from(w, step);
}

static void carry_on(Warp *w, NativeOutcome outcome) { run_from(w, follow_up(w, outcome)); }

static void note_running(Block *block, bool is_running) {
  volatile uint32_t *errand =
      profile_enter(is_running ? ((const Compiled *)block->native)->profile : NULL);
  if (errand) block->native_block->errand = errand;
}

static void prepare_block(const Native *native, NativeBlock *block) {
  const Compiled *compiled = (const Compiled *)native;
  SideExit *side_exit = (SideExit *)((char *)block + side_exit_offset(&compiled->plan));
  *block = (NativeBlock){.steps_at = (const void *const *)compiled->steps.at,
                         .movers = vector_unit()->handlers->movers,
                         .tables = compiled->tables,
                         .errand = &side_exit->errand,
                         .renew_check = renew_check,
                         .interpret = interpret,
                         .leave = leave,
                         .find_callee = find_callee,
                         .enter_callee = enter_callee,
                         .leave_callee = leave_callee,
                         .scalar_loop_limit = scalar_loop_limit,
                         .evaluate = evaluate};
}

static bool blends_at(const void *plan, uint32_t position) {
  return ((const Plan *)plan)->ops[position].blends;
}

bool compiled_prepare(Compiled *compiled, const ExecKernel *kernel, const Exports *exports,
                      const Text *tables) {
  const Plan *plan = &compiled->plan;
  uint32_t count = kernel->program.ops.count;
  compiled->kernel = kernel;
  compiled->exports = exports;
  compiled->losses = calloc(1, sizeof(Losses) + count * sizeof *compiled->losses->by_fusion);
  compiled->scores = calloc(plan->scalar_loops + 1, sizeof *compiled->scores);
  if (!compiled->losses || !compiled->scores ||
      posix_memalign(&compiled->tables, ROW_ALIGNMENT, tables->length + 1) != 0)
    return false;
  memcpy(compiled->tables, text_string(tables), tables->length);
  if (setting_number(SETTING_EXPLAIN)) {
    compiled->explained = calloc(count, sizeof *compiled->explained);
    compiled->profile = profile_of(kernel);
  }
  compiled->native = (Native){.rounds = exports->rounds,
                              .block_bytes = side_exit_offset(plan) + sizeof(SideExit) +
                                             plan->scalar_loops * sizeof(Trial),
                              .warp_words = plan->warp_words,
                              .prepare_block = prepare_block,
                              .run_from = run_from,
                              .carry_on = carry_on,
                              .note_running = compiled->profile ? note_running : NULL};
  return code_build_standalone_steps(kernel, blends_at, plan, &compiled->steps);
}

void compiled_free(Compiled *compiled) {
  if (compiled->profile) profile_finish(compiled->kernel);
  zone_free(&compiled->plan.zone);
  code_free_standalone_steps(&compiled->steps);
  free(compiled->tables);
  free(compiled->losses);
  free(compiled->scores);
  free(compiled->explained);
}

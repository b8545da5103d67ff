// Puts a kernel's source together: facts about this build, the preludes, operations, functions.
#include "backend-emu/exec/handlers.h"
#include "backend-emu/jit/writer.h"

static void write_facts(const Plan *plan, Text *source) {
  const struct {
    const char *name;
    size_t value;
  } facts[] = {
      {"LANES", plan->slice_lanes},
      {"HAS_BARRIERS", plan->functions[0].can_suspend},
      {"STACK_BASE", STACK_BASE},
      {"TURN_LENGTH", TURN_LENGTH},
      {"WARP_WORDS", plan->warp_words},
      {"AT_ACTIVE", offsetof(Warp, active)},
      {"AT_ALIVE", offsetof(Warp, alive)},
      {"AT_FUEL", offsetof(Warp, fuel)},
      {"AT_FRAME", offsetof(Warp, frame)},
      {"AT_FRAME_MEMORY", offsetof(Warp, frame_memory)},
      {"AT_STACK", offsetof(Warp, stack)},
      {"AT_BLOCK", offsetof(Warp, block)},
      {"AT_INDEX", offsetof(Warp, index)},
      {"AT_THREAD_INDEX", offsetof(Warp, thread_index)},
      {"AT_NATIVE_ENTRY", offsetof(Warp, native_entry)},
      {"AT_NATIVE_BARRIER", offsetof(Warp, native_barrier)},
      {"AT_BARRIER_TRUE_COUNT", offsetof(Warp, barrier_true_count)},
      {"AT_BARRIER_FALSE_COUNT", offsetof(Warp, barrier_false_count)},
      {"AT_DIVERGED_TURNS", offsetof(Warp, diverged_turns)},
      {"AT_NEEDS_RESET", offsetof(Warp, needs_reset)},
      {"AT_NEXT_SPARE", offsetof(Warp, next_spare)},
      {"AT_WARPS", offsetof(Block, warps)},
      {"AT_SPARE_WARPS", offsetof(Block, spare_warps)},
      {"AT_SHARED", offsetof(Block, shared)},
      {"AT_EPOCH", offsetof(Block, epoch)},
      {"AT_FRAME_BASE", offsetof(Frame, base)},
      {"AT_BLOCK_INDEX", offsetof(Block, index)},
  };
  for (size_t i = 0; i < COUNT_OF(facts); i++)
    text_printf(source, "#define %s %zu\n", facts[i].name, facts[i].value);
}

// Each call gets Scalars of its own, in which no lane waits yet.
static void write_calls(const Plan *plan, Text *source) {
  uint32_t count = plan->program->functions.count;
  text_add(source, "__attribute__((always_inline)) inline FUNCTION(function0);\n");
  for (uint32_t f = 1; f < count; f++) text_printf(source, "FUNCTION(function%u);\n", f);
  for (uint32_t f = 1; f < count; f++)
    text_printf(source, "DEFINE_CALL(%u, %u, %u)\n", f, plan->functions[f].deep_words,
                plan->functions[f].awaited.count);
  text_add(source, "static CompiledCall *const calls[] __attribute__((unused)) = {0");
  for (uint32_t f = 1; f < count; f++) text_printf(source, ", call%u", f);
  text_add(source, "};\nstatic NativeFunction *const callees[] = {0");
  for (uint32_t f = 1; f < count; f++) text_printf(source, ", function%u", f);
  text_add(source, "};\n");
}

static void write_all(Writer *w, Text *source) {
  const Plan *plan = w->plan;
  w->held = ZONE_NEW(&w->zone, Held, plan->program->values.count);
  for (uint32_t position = 0; position < plan->program->ops.count; position++) {
    const IrOp *op = op_at(plan, position);
    w->has_loops |= node_at(plan, position)->in_loop;
    w->reads_thread_y |= op->kind == IR_SPECIAL && op->special == SPECIAL_THREAD_Y;
  }
  for (uint32_t f = 0; f < plan->program->functions.count; f++) write_function(w, f);

  write_facts(plan, source);
  text_add(source, scalar_prelude);
  define_scalar_operations(w, source);
  text_add(source, vector_prelude);
  define_vector_operations(w, source);
  write_calls(plan, source);
  text_add(source, text_string(&w->body));
  text_add(source, rounds_prelude);
  text_add(source, "__attribute__((visibility(\"default\"))) const Exports " EXPORTS_SYMBOL
                   " = {run_rounds, callees};\n");
}

static bool try_writing(Writer *w, Text *source) {
  if (setjmp(*w->zone.escape)) return false;
  write_all(w, source);
  return !w->body.failed && !source->failed && !w->tables->failed;
}

bool write_source(const Plan *plan, Text *source, Text *tables) {
  jmp_buf escape;
  Writer w = {.zone.escape = &escape, .plan = plan, .tables = tables};
  bool written = try_writing(&w, source);
  zone_free(&w.zone);
  text_free(&w.body);
  text_free(&w.cold);
  text_free(&w.slice);
  text_free(&w.stores);
  return written;
}

// A plan as text: the program's dump, with what was decided for each operation after a bar.
#include "backend-emu/ir/dump.h"

#include "backend-emu/jit/plan.h"

enum { LANES_SHOWN = 4 };

static const char *const strategies[] = {
    [AS_CONTROL] = "control", [AS_SCALAR] = "scalar",     [AS_VECTOR] = "vector",
    [AS_STORE] = "store",     [AS_STEPS] = "interpreted", [AS_NOTHING] = "no code",
    [AS_STRETCH] = "stretch",
};

static const char *const checks[] = {[CHECK_PROVEN] = "proven",
                                     [CHECK_AFFINE] = "affine",
                                     [CHECK_VARYING] = "varying",
                                     [CHECK_STACK] = "stack"};

static const char *const spreads[] = {[SPREAD_POINTS] = "points",
                                      [SPREAD_LINES] = "lines",
                                      [SPREAD_WINDOWS] = "windows",
                                      [SPREAD_FLIPPED] = "flipped",
                                      [SPREAD_SCATTERED] = "scattered"};

static void add_pattern(Text *line, const char *name, const ThreadTable *pattern) {
  text_printf(line, ", %s", name);
  for (unsigned lane = 0; lane < LANES_SHOWN; lane++)
    text_printf(line, " %" PRId64, table_at(pattern, lane));
  text_printf(line, " .. %" PRId64 "%s", table_at(pattern, WARP_LANES - 1),
              table_is_regular(pattern) ? "" : " in warp 0");
}

static void add_shape(Text *line, VectorShape shape) {
  if (shape.kind != SHAPE_AFFINE) {
    text_add(line, shape.kind == SHAPE_MASK      ? ", mask"
                   : shape.kind == SHAPE_FLIPPED ? ", flipped"
                                                 : ", varying");
    return;
  }
  if (shape.is_exact) text_add(line, ", exact");
  if (is_uniform(shape)) text_add(line, ", uniform");
  if (!table_is(shape.table->pattern, 0)) add_pattern(line, "pattern", shape.table->pattern);
  if (shape.scaled) add_pattern(line, "scaled", shape.scaled);
}

static void annotate(const void *user, uint32_t position, Text *line) {
  const Plan *plan = user;
  const PlannedOp *planned = &plan->ops[position];
  const IrOp *op = op_at(plan, position);
  text_printf(line, " | %s", strategies[planned->strategy]);
  if (op->output_count && op->out[0]) add_shape(line, plan->shapes[op->out[0]]);
  if (planned->guess) text_add(line, ", a guess");
  if (planned->fusion) text_printf(line, ", fusion to %u", planned->fusion->end - 1);
  if (has_check(plan, position)) {
    const PlannedCheck *check = &plan->checks.items[planned->checks[FOR_WARP]];
    text_printf(line, ", %s check %u, %s", checks[check->kind], planned->checks[FOR_WARP],
                check->walk ? "walked" : spreads[check->spread]);
  }
  if (planned->bundle) text_printf(line, ", bundle from %u", planned->bundle->first);
  if (planned->blends) text_add(line, ", blends");
  if (planned->is_entry) text_add(line, ", entry");
  if (planned->awaited_from) text_printf(line, ", lanes wait from %u", planned->awaited_from);
  if (planned->scalar_loop) text_printf(line, ", scalar loop to %u", planned->scalar_loop->end - 1);
}

void plan_dump(const Plan *plan, Text *text) {
  const uint32_t *size = plan->layout.size;
  if (size[0])
    text_printf(text, "blocks of %u by %u by %u", size[0], size[1], size[2]);
  else
    text_add(text, "blocks of one dimension");
  text_printf(text, "; %u lanes in a vector\n", plan->slice_lanes);
  ir_dump(plan->program, annotate, plan, text);
}

// A fusion: its scalars and checks, its loop over slices, its stores, and what it leaves behind.
#include "backend-emu/jit/writer.h"

static bool blends(const Writer *w, IrValueId id) {
  for (uint32_t position = w->start; position < w->fusion->end; position++)
    if (ir_writes(op_at(w->plan, position), id) && w->plan->ops[position].blends) return true;
  return false;
}

static IrValueId condition_after(const Writer *w) {
  const IrOp *next = op_at(w->plan, w->fusion->end);
  IrValueId id =
      (next->kind == IR_BRANCH || next->kind == IR_EXIT) && next->input_count ? next->in[0] : 0;
  return id && w->plan->shapes[id].kind == SHAPE_VARYING && w->held[id].fusion == w->fusion ? id
                                                                                            : 0;
}

// Everything is read before any row is written, since rows are shared.
static void write_varying_outputs(Writer *w, IrValueId condition) {
  if (condition && lanes_of(w, condition)) {
    text_printf(&w->body, "votes = %s;\n", lanes_of(w, condition));
  } else if (condition) {
    text_add(&w->body, "votes = 0;\n");
    text_printf(&w->slice, "votes |= signs(%s) << slice * LANES;\n", vector_of(w, condition));
  }
  for (uint32_t i = 0; i < w->fusion->outputs.count; i++) {
    IrValueId id = w->fusion->outputs.items[i];
    if (is_scalar(w->plan, id) || (id == condition && w->fusion->condition_dies)) continue;
    write_to_row(w, &w->slice, id, blends(w, id));
    w->slice_cost++;
  }
}

static void write_scalar_outputs(Writer *w) {
  for (uint32_t i = 0; i < w->fusion->outputs.count; i++) {
    IrValueId id = w->fusion->outputs.items[i];
    if (is_scalar(w->plan, id)) keep_scalar(w, id, terms_of(w, id));
  }
}

static void write_stores(Writer *w) {
  if (!w->stores.length) return;
  text_printf(&w->body, "enum { is_rolled = %d };\n%s", w->is_rolled, w->stores.bytes);
  w->body.failed |= w->stores.failed;
  w->stores.length = 0;
}

static void write_fallback(Writer *w, IrValueId condition) {
  uint32_t start = w->start;
  if (w->can_miss) text_printf(&w->cold, "miss%u: if (RENEW(miss)) goto fusion%u;\n", start, start);
  text_printf(&w->cold, "slow%u: if ((outcome = b->interpret(w, s, %u, active))) return outcome;\n",
              start, start);
  if (condition)
    text_printf(&w->cold, "votes = true_lanes(ROW(Narrow, %u));\n", row_offset(w, condition));
  text_printf(&w->cold, "goto done%u;\n", start);
}

void write_fusion(Writer *w, uint32_t start) {
  if (w->plan->ops[start].strategy == AS_STRETCH) {
    text_printf(&w->body, "if ((outcome = b->interpret(w, s, %u, active))) return outcome;\n",
                start);
    w->has_votes = false;
    return;
  }
  const Fusion *fusion = w->fusion = w->plan->ops[start].fusion;
  w->start = start;
  w->can_miss = w->can_fail = false;
  text_printf(&w->body, "fusion%u: {\n", start);
  guard_strays(w);
  for (uint32_t position = start; position < fusion->end; position++) {
    if (w->plan->ops[position].strategy == AS_NOTHING) continue;
    IrKind kind = op_at(w->plan, position)->kind;
    if (kind == IR_LOAD || kind == IR_STORE)
      write_access(w, position);
    else if (w->plan->ops[position].strategy == AS_SCALAR)
      write_scalar_computation(w, position);
    else
      write_vector_computation(w, position);
  }
  IrValueId condition = condition_after(w);
  write_varying_outputs(w, condition);
  write_loop(w);
  write_stores(w);
  write_scalar_outputs(w);
  text_printf(&w->body, "}\ndone%u:;\n", start);
  if (w->can_fail) write_fallback(w, condition);
  w->has_votes = condition;
  w->fusion = NULL;
}

static void add_scalar_to_row(Writer *w, uint32_t position, IrValueId id) {
  if (!is_scalar(w->plan, id)) return;
  write_to_row(w, &w->slice, id, w->plan->ops[position].blends);
  w->slice_cost++;
}

void write_scalar_to_row(Writer *w, uint32_t position, IrValueId id) {
  add_scalar_to_row(w, position, id);
  write_loop(w);
}

void write_inputs_to_rows(Writer *w, uint32_t position) {
  const IrOp *op = op_at(w->plan, position);
  for (unsigned k = 0; k < op->input_count; k++) add_scalar_to_row(w, position, op->in[k]);
  write_loop(w);
}

void write_steps(Writer *w, uint32_t position) {
  text_printf(&w->body, "if (UNLIKELY(!run_steps(w, b, %u, active))) return NATIVE_FAILED;\n",
              position);
}

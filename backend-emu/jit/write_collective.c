// Operations that span a warp. A whole warp's shuffle by a constant is a permutation of vectors.
#include "backend-emu/jit/writer.h"

static bool find_sources(const Plan *plan, const IrOp *op, u32 sources[WARP_LANES]) {
  uint64_t amount, bounds;
  if (!collective_is_shuffle(op->collective.kind) || op->out[1] || !op->out[0] ||
      !constant_of(plan, op->in[COLLECTIVE_B], &amount) ||
      !constant_of(plan, op->in[COLLECTIVE_C], &bounds))
    return false;
  u32 b[WARP_LANES], c[WARP_LANES];
  FOR_ALL_LANES (lane) {
    b[lane] = (u32)amount;
    c[lane] = (u32)bounds;
  }
  isa_shuffle_sources(op->collective.kind, (const u32 *const[]){NULL, NULL, b, c}, sources);
  return true;
}

static void write_permutation(Writer *w, const IrOp *op, const u32 sources[WARP_LANES]) {
  unsigned lanes = w->plan->slice_lanes;
  for (unsigned slice = 0; slice < WARP_LANES / lanes; slice++)
    text_printf(&w->body, "Narrow from%u = ROW(Narrow, %u)[%u];\n", slice,
                row_offset(w, op->in[COLLECTIVE_A]), slice);
  FOR_ALL_LANES (lane) {
    if (lane % lanes == 0)
      text_printf(&w->body, "ROW(Narrow, %u)[%u] = (Narrow){", row_offset(w, op->out[0]),
                  lane / lanes);
    text_printf(&w->body, "from%u[%u]%s", sources[lane] / lanes, sources[lane] % lanes,
                (lane + 1) % lanes ? ", " : "};\n");
  }
}

// Waiting for lanes that are elsewhere is the interpreter's job.
static void leave_if_incomplete(Writer *w, uint32_t position) {
  IrValueId mask = op_at(w->plan, position)->in[COLLECTIVE_MASK];
  const char *named = is_uniform(w->plan->shapes[mask])
                          ? terms_of(w, mask).base
                          : phrase(w, "lanes_named(ROW(u32, %u), active)", row_offset(w, mask));
  text_printf(&w->body, "if (UNLIKELY(active != ALIVE && %s & ALIVE & ~active)) %s\n", named,
              leaving_at(w, position, "AT_OPERATION"));
}

void write_collective(Writer *w, uint32_t position) {
  const IrOp *op = op_at(w->plan, position);
  write_inputs_to_rows(w, position);
  if (w->plan->ops[position].may_wait) leave_if_incomplete(w, position);
  if (op->collective.kind == COLLECTIVE_SYNC) return;
  u32 sources[WARP_LANES];
  if (find_sources(w->plan, op, sources)) {
    text_add(&w->body, "if (LIKELY(active == ALL_LANES)) {\n");
    write_permutation(w, op, sources);
    text_add(&w->body, "} else ");
  }
  write_steps(w, position);
  if (is_scalar(w->plan, op->out[0]) && w->plan->words[op->out[0]])
    text_printf(&w->body, "s[%u] = ROW(u32, %u)[first_lane(active)];\n",
                w->plan->words[op->out[0]] - 1, row_offset(w, op->out[0]));
}

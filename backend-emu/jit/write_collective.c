// Operations that span a warp. A whole warp's shuffle by known lanes is a permutation of vectors,
// and an answer that is the same for all lanes needs no vectors.
#include "backend-emu/jit/writer.h"

static bool is_known(const Plan *plan, IrValueId id) {
  return plan->shapes[id].is_exact && table_is_regular(plan->shapes[id].table);
}

static void write_permutation(Writer *w, const IrOp *op, const u32 amounts[WARP_LANES]) {
  u32 bounds[WARP_LANES], sources[WARP_LANES];
  FOR_ALL_LANES (lane)
    bounds[lane] = (u32)table_at(w->plan->shapes[op->in[COLLECTIVE_C]].table, lane);
  isa_shuffle_sources(op->collective.kind, (const u32 *const[]){NULL, NULL, amounts, bounds},
                      sources);
  unsigned lanes = w->plan->slice_lanes;
  text_add(&w->body, "{\n");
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
  text_add(&w->body, "} else ");
}

// A loop that has not been unrolled shuffles by each power of two in turn.
static void write_permutations(Writer *w, uint32_t position) {
  const Plan *plan = w->plan;
  const IrOp *op = op_at(plan, position);
  IrValueId amount = op->in[COLLECTIVE_B];
  if (!collective_is_shuffle(op->collective.kind) || op->out[1] || !op->out[0] ||
      !is_known(plan, op->in[COLLECTIVE_C]))
    return;
  u32 amounts[WARP_LANES];
  if (is_known(plan, amount)) {
    FOR_ALL_LANES (lane) amounts[lane] = (u32)table_at(plan->shapes[amount].table, lane);
    text_add(&w->body, "if (LIKELY(active == ALL_LANES)) ");
    write_permutation(w, op, amounts);
    return;
  }
  if (!is_uniform(plan->shapes[amount]) || !node_at(plan, position)->in_loop) return;
  for (u32 distance = 1; distance < WARP_LANES; distance *= 2) {
    FOR_ALL_LANES (lane) amounts[lane] = distance;
    text_printf(&w->body, "if (%s == %u && active == ALL_LANES) ", terms_of(w, amount).base,
                distance);
    write_permutation(w, op, amounts);
  }
}

static const char *vote(Writer *w, const IrOp *op) {
  IrValueId predicate = op->in[COLLECTIVE_A];
  const char *lanes = lanes_of(w, predicate);
  text_printf(&w->body, "taken = active & %s;\nvotes = taken & %s;\n",
              terms_of(w, op->in[COLLECTIVE_MASK]).base,
              lanes ? lanes : phrase(w, "true_lanes(ROW(Narrow, %u))", row_offset(w, predicate)));
  switch (op->collective.kind) {
    case COLLECTIVE_VOTE_BALLOT: return "votes";
    case COLLECTIVE_VOTE_ANY: return "write_pred(votes)";
    case COLLECTIVE_VOTE_ALL: return "write_pred(votes == taken)";
    default: return "write_pred(!votes || votes == taken)";
  }
}

// A source that takes no part gives zero.
static const char *broadcast(Writer *w, const IrOp *op) {
  text_printf(&w->body, "taken = %s %% WARP_LANES;\n", terms_of(w, op->in[COLLECTIVE_B]).base);
  return phrase(w, "ROW(u32, %u)[taken] & -(active >> taken & 1)",
                row_offset(w, op->in[COLLECTIVE_A]));
}

static void write_answer(Writer *w, uint32_t position) {
  const IrOp *op = op_at(w->plan, position);
  IrValueId result = op->out[0];
  text_printf(&w->body, "votes = %s;\n",
              (collective_is_shuffle(op->collective.kind) ? broadcast : vote)(w, op));
  if (is_scalar(w->plan, result))
    keep_scalar(w, result, (Terms){w->plan->ops[position].result, "votes", "0"});
  else if (result)
    text_printf(&w->body,
                "EACH_SLICE ROW(Narrow, %u)[slice] = merge_Narrow(active, slice, "
                "same_Narrow(votes), ROW(Narrow, %u)[slice]);\n",
                row_offset(w, result), row_offset(w, result));
}

// Waiting for lanes that are elsewhere is the interpreter's job.
static void leave_if_incomplete(Writer *w, uint32_t position) {
  IrValueId mask = op_at(w->plan, position)->in[COLLECTIVE_MASK];
  bool is_one_mask = is_uniform(w->plan->shapes[mask]);
  if (!is_one_mask) write_scalar_to_row(w, position, mask);
  const char *named = is_one_mask
                          ? terms_of(w, mask).base
                          : phrase(w, "lanes_named(ROW(u32, %u), active)", row_offset(w, mask));
  text_printf(&w->body, "if (UNLIKELY(active != ALIVE && %s & ALIVE & ~active)) %s\n", named,
              leaving_at(w, position, "AT_OPERATION"));
}

void write_collective(Writer *w, uint32_t position) {
  const IrOp *op = op_at(w->plan, position);
  if (w->plan->ops[position].may_wait) leave_if_incomplete(w, position);
  if (op->collective.kind == COLLECTIVE_SYNC) return;
  IrValueId operand = op->in[COLLECTIVE_A];
  if (collective_is_shuffle(op->collective.kind) || !lanes_of(w, operand))
    write_scalar_to_row(w, position, operand);
  if (w->plan->ops[position].result.kind == SHAPE_AFFINE) {
    write_answer(w, position);
    return;
  }
  write_permutations(w, position);
  text_add(&w->body, "{\n");
  write_inputs_to_rows(w, position);
  write_steps(w, position);
  text_add(&w->body, "}\n");
}

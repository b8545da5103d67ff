// Writes a scalar loop, which each lane runs by itself. scalar_loops.c chooses them.
#include <inttypes.h>

#include "backend-emu/jit/writer.h"

static const char *lane_value(Writer *w, IrValueId id) {
  return is_variable(w->plan, id) ? phrase(w, "x%u", id) : terms_of(w, id).base;
}

static const char *value_on_entry(Writer *w, uint32_t head, IrValueId id) {
  if (!set_has(node_at(w->plan, head)->live, id)) return "0";
  if (!is_scalar(w->plan, id))
    return phrase(w, "ROW(%s, %u)[lane]", scalar_type(w, id), row_offset(w, id));
  Terms terms = terms_of(w, id);
  if (terms.shape.kind == SHAPE_MASK) return phrase(w, "-(%s >> lane & 1)", terms.base);
  if (is_uniform(terms.shape)) return terms.base;
  const char *value = phrase(w, "%s + %s[lane]", terms.base, entries_of(w, terms.shape.table->pattern));
  if (!terms.shape.scaled) return value;
  return phrase(w, "%s + %s * %s[lane]", value, terms.factor, entries_of(w, terms.shape.scaled));
}

// The load, earlier in the same segment, that gives this one its index; 0 if there is none.
static uint32_t source_of_index(const Plan *plan, uint32_t position) {
  for (uint32_t earlier = position - 1; op_at(plan, earlier)->kind < IR_LABEL; earlier--)
    if (op_at(plan, earlier)->out[0] == op_at(plan, position)->in[IR_INDEX])
      return op_at(plan, earlier)->kind == IR_LOAD ? earlier : 0;
  return 0;
}

// The next lane usually reads on from where this one stops, so this prefetches ahead. For
// x[indices[j]] it reads a later index, and prefetches that element of x.
static void write_prefetch(Writer *w, uint32_t position) {
  const Plan *plan = w->plan;
  uint32_t source = source_of_index(plan, position), check = plan->ops[position].checks[FOR_LANE];
  uint32_t indices = plan->ops[source].checks[FOR_LANE];
  if (!source)
    text_printf(&w->body, "prefetch_stream(at%u);\n", check);
  else if (op_at(plan, source)->access.size == sizeof(u32))
    text_printf(&w->body,
                "prefetch_through(&b->checks[%u], d%u, at%u + %" PRId64
                ", %u, &b->checks[%u], %u);\n",
                indices, indices, indices, offset_in_check(plan, FOR_LANE, source),
                op_at(plan, source)->access.scale, check, op_at(plan, position)->access.scale);
}

static void write_lane_check(Writer *w, uint32_t head, const IrOp *op, uint32_t check) {
  const char *index = lane_value(w, op->in[IR_INDEX]);
  uint32_t scale = op->access.scale;
  Text *out = &w->body;
  text_printf(out, "u64 d%u = (%s)(%s - b->checks[%u].lowest);\n", check,
              scalar_type(w, op->in[IR_INDEX]), index, check);
  text_printf(out, "if (UNLIKELY(d%u >= b->checks[%u].count || d%u * %u %% %u)) {\n", check, check,
              check, scale, bytes_of(&op->access));
  text_printf(out, "miss = (CheckMiss){%u, %s};\ngoto miss%u;\n}\n", check, index, head);
  text_printf(out, "char *at%u = b->checks[%u].host + d%u * %u;\n", check, check, check, scale);
}

static void write_load(Writer *w, uint32_t head, uint32_t position) {
  const IrOp *op = op_at(w->plan, position);
  uint32_t check = w->plan->ops[position].checks[FOR_LANE],
           first = w->plan->checks.items[check].position;
  if (first == position) {
    write_lane_check(w, head, op, check);
    write_prefetch(w, position);
  }
  int64_t offset = offset_in_check(w->plan, FOR_LANE, position);
  for (unsigned k = 0; k < op->output_count; k++)
    text_printf(&w->body, "x%u = ((u%u *)(at%u + %" PRId64 "))[%u];\n", op->out[k],
                op->access.size * 8, check, offset, k);
}

static void write_jump(Writer *w, uint32_t head, uint32_t from, uint32_t label) {
  if (label <= from) text_printf(&w->body, "if (UNLIKELY(!--left)) goto loop%u;\n", head);
  if (label >= w->plan->ops[head].scalar_loop->end)
    text_printf(&w->body, "to%u |= 1U << lane;\ngoto finished%u;\n", label, head);
  else
    text_printf(&w->body, "goto scalar_label%u;\n", label);
}

static void write_operation(Writer *w, uint32_t head, uint32_t position) {
  const IrOp *op = op_at(w->plan, position);
  const char *operands[MAX_ARITY] = {0};
  if (op->kind == IR_LABEL) {
    text_printf(&w->body, "scalar_label%u:;\n", position);
  } else if (op->kind == IR_LOAD) {
    write_load(w, head, position);
  } else if (op->kind == IR_BRANCH) {
    text_printf(&w->body, "if (%sread_pred(%s)) {\n", op->negated ? "!" : "",
                op->input_count ? lane_value(w, op->in[0]) : "~0U");
    write_jump(w, head, position, op->label);
    text_add(&w->body, "}\n");
  } else {
    for (unsigned k = 0; k < op->input_count; k++) operands[k] = lane_value(w, op->in[k]);
    text_printf(&w->body, "x%u = %s;\n", op->out[0], scalar_call(w, op->operation, operands));
  }
}

static void write_lanes(Writer *w, uint32_t head, const ScalarLoop *loop) {
  text_add(&w->body, "FOR_EACH_LANE (lane, active) {\nu32 left = limit;\n");
  for (uint32_t i = 0; i < loop->variables.count; i++) {
    IrValueId id = loop->variables.items[i];
    text_printf(&w->body, "%s x%u = %s;\n", scalar_type(w, id), id, value_on_entry(w, head, id));
  }
  for (uint32_t position = head; position < loop->end; position++)
    write_operation(w, head, position);
  if (op_at(w->plan, loop->end - 1)->input_count) write_jump(w, head, loop->end - 1, loop->end);
  text_printf(&w->body, "finished%u: least_left = smaller(least_left, left);\n", head);
  for (uint32_t i = 0; i < loop->outputs.count; i++) {
    IrValueId id = loop->outputs.items[i];
    text_printf(&w->body, "((%s *)result%u)[lane] = x%u;\n", scalar_type(w, id), id, id);
  }
  text_add(&w->body, "}\n");
}

static void write_results(Writer *w, const ScalarLoop *loop) {
  for (uint32_t i = 0; i < loop->outputs.count; i++) {
    IrValueId id = loop->outputs.items[i];
    text_printf(&w->body, "DELIVER(%s, %u, result%u);\n", vector_type(w, id), row_offset(w, id),
                id);
  }
  text_add(&w->body, "IN_WARP(s32, AT_FUEL) -= limit - least_left;\n");
  for (uint32_t i = 0; loop->lanes_wait && i < loop->exits.count; i++)
    text_printf(&w->body, "WAITING(%u) |= to%u;\nactive = 0;\n",
                w->plan->ops[loop->exits.items[i]].mask, loop->exits.items[i]);
  text_printf(&w->body, "goto label%u;\n",
              loop->lanes_wait ? next_awaited(w->plan, loop->end - 1) : loop->exits.items[0]);
}

void write_scalar_loop(Writer *w, uint32_t head) {
  const ScalarLoop *loop = w->plan->ops[head].scalar_loop;
  text_printf(&w->body,
              "misses = 0;\nif ((limit = b->scalar_loop_limit(w, b, %u))) scalar_loop%u: {\n"
              "u32 least_left = limit;\n",
              head, head);
  for (uint32_t i = 0; i < loop->exits.count; i++)
    text_printf(&w->body, "u32 to%u = 0;\n", loop->exits.items[i]);
  for (uint32_t i = 0; i < loop->outputs.count; i++)
    text_printf(&w->body, "%s result%u[SLICES];\n", vector_type(w, loop->outputs.items[i]),
                loop->outputs.items[i]);
  write_lanes(w, head, loop);
  write_results(w, loop);
  text_add(&w->body, "}\n");
  text_printf(&w->cold,
              "miss%u: if (misses++ < %u && RENEW(miss)) goto scalar_loop%u;\ngoto loop%u;\n", head,
              loop->end - head, head, head);
}

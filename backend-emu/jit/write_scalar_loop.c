// Writes a scalar loop, which each lane runs by itself. scalar_loops.c chooses them.
#include <inttypes.h>

#include "backend-emu/jit/writer.h"
#include "support/align.h"

// A variable that is used as a float is declared as one, so that it stays in a float's register.
static const char *variable_type(const Writer *w, IrValueId id) {
  return value_of(w->plan, id)->floating ? "f32" : scalar_type(w, id);
}

static const char *lane_value(Writer *w, IrValueId id) {
  return is_variable(w->plan, id) ? phrase(w, "write_%s(x%u)", variable_type(w, id), id)
                                  : terms_of(w, id).base;
}

static void assign(Writer *w, IrValueId id, const char *bits) {
  text_printf(&w->body, "x%u = read_%s(%s);\n", id, variable_type(w, id), bits);
}

static const char *value_on_entry(Writer *w, uint32_t head, IrValueId id) {
  if (!set_has(node_at(w->plan, head)->live, id)) return "0";
  if (!is_scalar(w->plan, id))
    return phrase(w, "ROW(%s, %u)[lane]", scalar_type(w, id), row_offset(w, id));
  Terms terms = terms_of(w, id);
  if (terms.shape.kind == SHAPE_MASK) return phrase(w, "-(%s >> lane & 1)", terms.base);
  if (is_uniform(terms.shape)) return terms.base;
  const char *value =
      phrase(w, "%s + %s[lane ^ %s]", terms.base, entries_of(w, terms.shape.table->pattern),
             terms.shape.kind == SHAPE_FLIPPED ? terms.factor : "0");
  if (!terms.shape.scaled) return value;
  return phrase(w, "%s + %s * %s[lane]", value, terms.factor, entries_of(w, terms.shape.scaled));
}

// The load, earlier in the same segment, that gives this one its index; 0 if there is none.
static uint32_t source_of_index(const Plan *plan, uint32_t position) {
  for (uint32_t earlier = position - 1; op_at(plan, earlier)->kind < IR_LABEL; earlier--)
    if (op_at(plan, earlier)->out[0] == op_at(plan, position)->in[IR_INDEX])
      return op_at(plan, earlier)->kind == IR_LOAD && !is_local_access(plan, op_at(plan, earlier))
                 ? earlier
                 : 0;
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

static void write_lane_load(Writer *w, uint32_t head, uint32_t position) {
  const IrOp *op = op_at(w->plan, position);
  uint32_t check = w->plan->ops[position].checks[FOR_LANE],
           first = w->plan->checks.items[check].position;
  if (first == position) {
    write_lane_check(w, head, op, check);
    if (w->plan->ops[head].scalar_loop->back_edges == 1) write_prefetch(w, position);
  }
  int64_t offset = offset_in_check(w->plan, FOR_LANE, position);
  for (unsigned k = 0; k < op->output_count; k++)
    assign(w, op->out[k],
           phrase(w, "((u%u *)(at%u + %" PRId64 "))[%u]", op->access.size * 8, check, offset, k));
}

// Only the function's own frame has been saved, so a lane that reaches beyond it gives up.
static void write_stack_access(Writer *w, uint32_t head, uint32_t position) {
  const IrOp *op = op_at(w->plan, position);
  const IrAccess *access = &op->access;
  const char *offset = literal(w, false, access->offset);
  if (access->place == PLACE_GENERIC)
    offset = phrase(w, "(u32)(%s + %s * %u) + %s - frame_start", lane_value(w, op->in[IR_BASE]),
                    lane_value(w, op->in[IR_INDEX]), access->scale, offset);
  text_printf(&w->body,
              "u32 offset%u = %s;\nif (UNLIKELY(!fits_stack(offset%u, %u, %u))) goto give_up%u;\n",
              position, offset, position, bytes_of(access), frame_bytes_at(w->plan, position),
              head);
  for (unsigned k = 0; k < access->count; k++) {
    const char *place =
        phrase(w, "%u(own, offset%u + %u", access->size, position, k * access->size);
    if (op->kind == IR_LOAD)
      assign(w, op->out[k], phrase(w, "GET_OWN_%s)", place));
    else
      text_printf(&w->body, "SET_OWN_%s, %s);\n", place, lane_value(w, op->in[IR_DATA + k]));
  }
}

static void write_jump(Writer *w, uint32_t head, uint32_t from, uint32_t label) {
  if (label <= from) text_printf(&w->body, "if (UNLIKELY(!--left)) goto give_up%u;\n", head);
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
  } else if (ir_is_access(op) && is_local_access(w->plan, op)) {
    write_stack_access(w, head, position);
  } else if (op->kind == IR_LOAD) {
    write_lane_load(w, head, position);
  } else if (op->kind == IR_BRANCH) {
    text_printf(&w->body, "if (%sread_pred(%s)) {\n", op->negated ? "!" : "",
                op->input_count ? lane_value(w, op->in[0]) : "~0U");
    write_jump(w, head, position, op->label);
    text_add(&w->body, "}\n");
  } else {
    for (unsigned k = 0; k < op->input_count; k++) operands[k] = lane_value(w, op->in[k]);
    assign(w, op->out[0], scalar_call(w, op->operation, operands));
  }
}

static void write_lanes(Writer *w, uint32_t head, const ScalarLoop *loop) {
  text_add(&w->body, "FOR_EACH_LANE (lane, active) {\nu32 left = limit;\nchar *own = IN_WARP(char "
                     "*, AT_FRAME_MEMORY) + lane * sizeof(u32);\n");
  for (uint32_t i = 0; i < loop->variables.count; i++) {
    IrValueId id = loop->variables.items[i];
    text_printf(&w->body, "%s ", variable_type(w, id));
    assign(w, id, value_on_entry(w, head, id));
  }
  for (uint32_t position = head; position < loop->end; position++)
    write_operation(w, head, position);
  if (op_at(w->plan, loop->end - 1)->input_count) write_jump(w, head, loop->end - 1, loop->end);
  text_printf(&w->body, "finished%u: least_left = smaller(least_left, left);\n", head);
  for (uint32_t i = 0; i < loop->outputs.count; i++) {
    IrValueId id = loop->outputs.items[i];
    text_printf(&w->body, "((%s *)result%u)[lane] = %s;\n", scalar_type(w, id), id,
                lane_value(w, id));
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
  uint32_t saved =
      loop->stores ? (uint32_t)align_up(frame_bytes_at(w->plan, head), sizeof(u32)) : 0;
  text_printf(&w->body, "if ((limit = b->scalar_loop_limit(w, b, %u))) {\nmisses = 0;\n", head);
  if (saved)
    text_printf(&w->body, "copy_rows(saved_frame, IN_WARP(Narrow *, AT_FRAME_MEMORY), %u);\n",
                saved);
  text_printf(&w->body,
              "scalar_loop%u:;\nu32 least_left = limit, frame_start = STACK_BASE + FRAME_BASE;\n",
              head);
  for (uint32_t i = 0; i < loop->exits.count; i++)
    text_printf(&w->body, "u32 to%u = 0;\n", loop->exits.items[i]);
  for (uint32_t i = 0; i < loop->outputs.count; i++)
    text_printf(&w->body, "%s result%u[SLICES];\n", vector_type(w, loop->outputs.items[i]),
                loop->outputs.items[i]);
  write_lanes(w, head, loop);
  write_results(w, loop);
  text_add(&w->body, "}\n");
  const char *restore =
      saved ? phrase(w, "copy_rows(IN_WARP(Narrow *, AT_FRAME_MEMORY), saved_frame, %u);\n", saved)
            : "";
  text_printf(&w->cold, "miss%u: if (misses++ < %u && RENEW(miss)) {\n%sgoto scalar_loop%u;\n}\n",
              head, loop->end - head, restore, head);
  text_printf(&w->cold, "give_up%u: %sgoto loop%u;\n", head, restore, head);
}

void declare_saved_frame(Writer *w, const PlannedFunction *function) {
  bool is_needed = false;
  for (uint32_t position = function->entry; position < function->end; position++)
    is_needed |= w->plan->ops[position].scalar_loop && w->plan->ops[position].scalar_loop->stores;
  if (is_needed)
    text_printf(&w->body, "Narrow saved_frame[%u * SLICES];\n",
                frame_bytes_at(w->plan, function->entry) / 4 + 1);
}

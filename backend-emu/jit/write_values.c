// C expressions for values, wherever they are kept.
#include <inttypes.h>
#include <stdio.h>

#include "backend-emu/jit/writer.h"

const char *phrase(Writer *w, const char *format, ...) {
  va_list arguments, again;
  va_start(arguments, format);
  va_copy(again, arguments);
  size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
  va_end(arguments);
  char *text = zone_allocate(&w->zone, size);
  vsnprintf(text, size, format, again);
  va_end(again);
  return text;
}

const char *scalar_type(const Writer *w, IrValueId id) {
  return value_of(w->plan, id)->wide ? "u64" : "u32";
}
const char *vector_type(const Writer *w, IrValueId id) {
  return value_of(w->plan, id)->wide ? "Wide" : "Narrow";
}

unsigned row_offset(const Writer *w, IrValueId id) {
  return (unsigned)offsetof(Warp, registers) + value_of(w->plan, id)->row;
}

const char *literal(Writer *w, bool wide, uint64_t bits) {
  return wide ? phrase(w, "%" PRIu64 "ULL", bits) : phrase(w, "%" PRIu32 "U", (u32)bits);
}

// A block's size is read and not written out, so that most sizes can share their compiled code.
static bool depends_on_launch(const Plan *plan, IrValueId id) {
  const IrValue *value = value_of(plan, id);
  return !plan->shapes[id].is_exact || value->kind != VALUE_CONSTANT;
}

static const Held *held_now(const Writer *w, IrValueId id) {
  return w->fusion && w->held[id].fusion == w->fusion ? &w->held[id] : NULL;
}

static const char *kept_word(Writer *w, IrValueId id, uint32_t word) {
  return phrase(w, "(%s)s[%u]", scalar_type(w, id), word);
}

static const char *base_of(Writer *w, IrValueId id) {
  const Plan *plan = w->plan;
  if (id && !is_variable(plan, id) && depends_on_launch(plan, id))
    return phrase(w, "IN_WARP(%s, %u)", scalar_type(w, id), row_offset(w, id));
  return plan->shapes[id].is_exact ? first_entry_of(w, plan->shapes[id].table)
                                   : kept_word(w, id, base_word(plan, id));
}

Terms terms_of(Writer *w, IrValueId id) {
  if (held_now(w, id)) return w->held[id].terms;
  VectorShape shape = w->plan->shapes[id];
  return (Terms){shape, base_of(w, id),
                 has_factor(shape) ? kept_word(w, id, factor_word(w->plan, id)) : "0"};
}

const char *signed_factor(Writer *w, IrValueId id) {
  return phrase(w, "(s64)%s%s", value_of(w->plan, id)->wide ? "" : "(s32)", terms_of(w, id).factor);
}

static const char *slice_of(Writer *w, const char *type, const ThreadTable *table) {
  return phrase(w, "((const %s *)%s)[slice]", type, entries_of(w, table));
}

const char *vector_of(Writer *w, IrValueId id) {
  const Held *held = held_now(w, id);
  if (held && held->vector) return held->vector;
  const char *type = vector_type(w, id);
  if (!held && w->plan->shapes[id].kind == SHAPE_VARYING)
    return phrase(w, "ROW(%s, %u)[slice]", type, row_offset(w, id));
  Terms terms = terms_of(w, id);
  VectorShape shape = terms.shape;
  if (shape.kind == SHAPE_MASK) return phrase(w, "mask_of(%s, slice)", terms.base);
  if (shape.is_exact && !is_uniform(shape)) return slice_of(w, type, shape.table);
  const char *vector = phrase(w, "same_%s(%s)", type, terms.base);
  if (shape.kind == SHAPE_FLIPPED)
    return phrase(w, "plus_%s(%s, times_%s(flipped_%s(%s, slice), %s))", type, vector, type, type,
                  terms.factor, literal(w, shape.table->wide, (u64)table_at(shape.table, 1)));
  if (!table_is(shape.table->pattern, 0))
    vector = phrase(w, "plus_%s(%s, %s)", type, vector, slice_of(w, type, shape.table->pattern));
  if (!shape.scaled) return vector;
  return phrase(w, "plus_%s(%s, times_%s(%s, %s))", type, vector, type,
                slice_of(w, type, shape.scaled), terms.factor);
}

// An exact result needs no variable, and only a scaled one needs a factor.
void hold_scalar(Writer *w, uint32_t position, unsigned output, const char *base,
                 const char *factor) {
  IrValueId id = op_at(w->plan, position)->out[output];
  const char *type = scalar_type(w, id);
  Terms terms = {w->plan->ops[position].result, phrase(w, "t%u_%u", position, output), "0"};
  if (terms.shape.is_exact)
    terms.base = first_entry_of(w, terms.shape.table);
  else
    text_printf(&w->body, "%s %s = %s;\n", type, terms.base, base);
  if (has_factor(terms.shape)) {
    terms.factor = phrase(w, "f%u", position);
    text_printf(&w->body, "%s %s = %s;\n", type, terms.factor, factor);
  }
  w->held[id] = (Held){.fusion = w->fusion, .terms = terms};
}

void hold_vector(Writer *w, uint32_t position, unsigned output, const char *expression) {
  const IrOp *op = op_at(w->plan, position);
  IrValueId id = op->out[output];
  const char *name = phrase(w, "v%u_%u$", position, output);
  text_printf(&w->slice, "%s %s = %s;\n", vector_type(w, id), name, expression);
  unsigned depth = 0;
  for (unsigned k = 0; k < op->input_count; k++)
    if (held_now(w, op->in[k]) && w->held[op->in[k]].depth > depth)
      depth = w->held[op->in[k]].depth;
  depth += op->kind == IR_COMPUTE && lane_is_float(isa_operations[op->operation].result);
  if (depth > w->slice_depth) w->slice_depth = depth;
  w->slice_cost += 1U + value_of(w->plan, id)->wide;
  w->held[id] =
      (Held){.fusion = w->fusion, .vector = name, .terms.shape = VARYING_SHAPE, .depth = depth};
}

static const char *lanes_in(Writer *w, Terms terms) {
  if (terms.shape.is_exact && terms.shape.is_truth) return true_entries_of(w, terms.shape.table);
  if (terms.shape.is_truth) return terms.base;
  return is_uniform(terms.shape) ? phrase(w, "write_pred(read_pred(%s))", terms.base) : NULL;
}

const char *lanes_of(Writer *w, IrValueId id) {
  const Held *held = held_now(w, id);
  bool varies = (held ? held->terms.shape : w->plan->shapes[id]).kind == SHAPE_VARYING;
  return varies ? NULL : lanes_in(w, terms_of(w, id));
}

void keep_scalar(Writer *w, IrValueId id, Terms terms) {
  const Plan *plan = w->plan;
  if (!plan->words[id]) return;
  text_printf(&w->body, "s[%u] = %s;\n", base_word(plan, id),
              plan->shapes[id].kind == SHAPE_MASK ? lanes_in(w, terms) : terms.base);
  if (has_factor(plan->shapes[id]))
    text_printf(&w->body, "s[%u] = %s;\n", factor_word(plan, id), terms.factor);
}

void write_to_row(Writer *w, Text *text, IrValueId id, bool blends) {
  const char *type = vector_type(w, id), *value = vector_of(w, id);
  const char *row = phrase(w, "ROW(%s, %u)[slice]", type, row_offset(w, id));
  if (blends && !value_of(w->plan, id)->scratch) {
    value = phrase(w, "MERGE(%s, %s, %s)", type, value, row);
    w->slice_merges++;
  }
  text_printf(text, "%s = %s;\n", row, value);
}

// Computations, on scalars and on vectors. Each is written as its entry's own expression from isa/.
#include <inttypes.h>

#include "backend-emu/jit/writer.h"

static const char *const type_names[] = {
    [LANE_pred] = "pred", [LANE_u8] = "u8",   [LANE_s8] = "s8",   [LANE_u16] = "u16",
    [LANE_s16] = "s16",   [LANE_u32] = "u32", [LANE_s32] = "s32", [LANE_f32] = "f32",
    [LANE_u64] = "u64",   [LANE_s64] = "s64", [LANE_f64] = "f64",
};

const char *lane_type_name(LaneType type) { return type_names[type]; }

static const char *arguments(Writer *w, const char *const *operands, unsigned count) {
  const char *list = operands[0];
  for (unsigned k = 1; k < count; k++)
    list = phrase(w, "%s, %s", list, operands[k] ? operands[k] : "0");
  return list;
}

const char *scalar_call(Writer *w, OperationId operation, const char *const *operands) {
  const Operation *entry = &isa_operations[operation];
  if (entry->calls_math)
    return phrase(w, "b->evaluate(%d, %s)", operation, arguments(w, operands, MAX_ARITY));
  w->has_scalar[operation] = true;
  return phrase(w, "scalar_%s(%s)", entry->name, arguments(w, operands, entry->arity));
}

void write_guard(Writer *w, const char *failure) {
  text_printf(&w->body, "if (UNLIKELY(%s)) goto slow%u;\n", failure, w->start);
  w->can_fail = true;
}

// A 32-bit value stays affine when widened only if no lane wraps round.
static void guard_widening(Writer *w, const IrOp *op, unsigned input) {
  IrValueId id = op->in[input];
  VectorShape shape = w->plan->shapes[id];
  bool is_signed = isa_operations[op->operation].operands[input] == LANE_s32;
  const char *base =
      phrase(w, "(s64)(u32)(%s%s)", terms_of(w, id).base, is_signed ? " ^ 1U << 31" : "");
  const char *least = phrase(w, "%s + %" PRId64, base, shape.table->pattern->least);
  const char *most = phrase(w, "%s + %" PRId64, base, shape.table->pattern->most);
  if (shape.scaled) {
    const char *range = phrase(w, "(%s, %" PRId64 ", %" PRId64 ")", signed_factor(w, id),
                               shape.scaled->least, shape.scaled->most);
    least = phrase(w, "%s + least_product%s", least, range);
    most = phrase(w, "%s + most_product%s", most, range);
  }
  write_guard(w, phrase(w, "(%s | %s) >> 32", least, most));
}

// These operations never fall as their operand rises, or do so only by a large step. So it is
// enough to try the two ends of the lanes' range.
static void guard_guess(Writer *w, const IrOp *op, Guess guess, const char *const *bases) {
  unsigned moving = moving_operand(w->plan, op);
  const ThreadTable *pattern = w->plan->shapes[op->in[moving]].table->pattern;
  const char *ends[2], *results[2];
  for (unsigned k = 0; k < 2; k++) {
    const char *operands[MAX_ARITY] = {bases[0], bases[1]};
    ends[k] = operands[moving] =
        phrase(w, "(%s)(%s + %s)", lane_type_name(isa_operations[op->operation].operands[moving]),
               bases[moving], literal(w, pattern->wide, (u64)(k ? pattern->most : pattern->least)));
    results[k] = scalar_call(w, op->operation, operands);
  }
  write_guard(w, phrase(w, "%s > %s || (%s %c %s) != %" PRId64, ends[0], ends[1], results[1],
                        guess == GUESS_ZERO ? '|' : '-', results[0],
                        guess == GUESS_SAME_PATTERN ? pattern->most - pattern->least : 0));
}

static const char *special(Writer *w, IrSpecial which) {
  switch (which) {
    case SPECIAL_ACTIVE_LANES: return "active";
    case SPECIAL_BARRIER_TRUE_COUNT: return "IN_WARP(u32, AT_BARRIER_TRUE_COUNT)";
    case SPECIAL_BARRIER_FALSE_COUNT: return "IN_WARP(u32, AT_BARRIER_FALSE_COUNT)";
    default: return phrase(w, "BLOCK_INDEX(%d)", which - SPECIAL_BLOCK_X);
  }
}

// A pattern that is multiplied by an unknown number has that number for its factor.
static const char *multiplied_factor(Writer *w, IrValueId id, IrValueId multiplier) {
  VectorShape shape = w->plan->shapes[id];
  if (shape.scaled) return signed_factor(w, id);
  return is_uniform(shape) || w->plan->shapes[multiplier].is_exact ? "0" : "1";
}

static const char *factor_of_result(Writer *w, const IrOp *op, const char *const *bases) {
  const char *factors[MAX_ARITY] = {0};
  for (unsigned k = 0; k < op->input_count; k++) factors[k] = terms_of(w, op->in[k]).factor;
  switch (shape_rules[op->operation]) {
    case RULE_WIDEN: return signed_factor(w, op->in[0]);
    case RULE_PRODUCT: {
      unsigned by = multiplier_of(w->plan->shapes[op->in[1]]);
      return phrase(w, "(u64)%s * (%s)%s + %s", multiplied_factor(w, op->in[!by], op->in[by]),
                    lane_type_name(isa_operations[op->operation].operands[by]), bases[by],
                    factors[2] ? factors[2] : "0");
    }
    case RULE_SHIFT_LEFT:
      return scalar_call(
          w, op->operation,
          (const char *[MAX_ARITY]){multiplied_factor(w, op->in[0], op->in[1]), bases[1]});
    case RULE_SELECT:
      return scalar_call(w, op->operation,
                         (const char *[MAX_ARITY]){factors[0], factors[1], bases[2]});
    case RULE_SUM:
      return phrase(w, "%s - %s", scalar_call(w, op->operation, factors),
                    scalar_call(w, op->operation, (const char *[MAX_ARITY]){"0", "0"}));
    default: return phrase(w, "%s + %s", factors[0], factors[1]); // only low bits are changed
  }
}

static void write_choice(Writer *w, uint32_t position) {
  const IrOp *op = op_at(w->plan, position);
  unsigned chosen = moving_operand(w->plan, op);
  write_guard(w, phrase(w, "active & %s%s", chosen ? "" : "~", lanes_of(w, op->in[2])));
  hold_scalar(w, position, 0, terms_of(w, op->in[chosen]).base, NULL);
}

// The base of a result comes from the bases of the inputs, as lane 0's does.
static void write_affine_computation(Writer *w, uint32_t position) {
  const IrOp *op = op_at(w->plan, position);
  const PlannedOp *planned = &w->plan->ops[position];
  const char *bases[MAX_ARITY] = {0};
  for (unsigned k = 0; k < op->input_count; k++) {
    bases[k] = terms_of(w, op->in[k]).base;
    if (may_wrap(w->plan, op, k)) guard_widening(w, op, k);
  }
  if (planned->guess) guard_guess(w, op, planned->guess, bases);
  const char *base = scalar_call(w, op->operation, bases), *factor = NULL;
  if (planned->result.scaled) {
    factor = factor_of_result(w, op, bases);
  } else if (planned->result.kind == SHAPE_FLIPPED && shape_rules[op->operation] == RULE_OR) {
    factor = phrase(w, "%s %% WARP_LANES", base);
    base = phrase(w, "%s & -WARP_LANES", base);
  } else if (planned->result.kind == SHAPE_FLIPPED) {
    for (unsigned k = 0; k < op->input_count; k++)
      if (has_factor(w->plan->shapes[op->in[k]])) factor = terms_of(w, op->in[k]).factor;
  }
  hold_scalar(w, position, 0, base, factor);
}

void write_scalar_computation(Writer *w, uint32_t position) {
  const IrOp *op = op_at(w->plan, position);
  const PlannedOp *planned = &w->plan->ops[position];
  if (planned->result.is_exact && !planned->guess)
    hold_scalar(w, position, 0, NULL, NULL);
  else if (op->kind != IR_COMPUTE)
    hold_scalar(w, position, 0,
                op->kind == IR_SPECIAL ? special(w, op->special) : "STACK_BASE + FRAME_BASE", NULL);
  else if (planned->result.kind == SHAPE_MASK)
    hold_scalar(w, position, 0, mask_expression(w, op), NULL);
  else if (planned->guess == GUESS_CHOICE)
    write_choice(w, position);
  else
    write_affine_computation(w, position);
}

void write_vector_computation(Writer *w, uint32_t position) {
  const IrOp *op = op_at(w->plan, position);
  const char *operands[MAX_ARITY] = {0};
  for (unsigned k = 0; k < op->input_count; k++) operands[k] = vector_of(w, op->in[k]);
  if (ir_is_move(op)) {
    hold_vector(w, position, 0, operands[0]);
    return;
  }
  w->has_vector[op->operation] = true;
  hold_vector(w, position, 0,
              phrase(w, "vector_%s(%s)", isa_operations[op->operation].name,
                     arguments(w, operands, op->input_count)));
}

// `types` are those of a narrow and a wide value.
static void write_heading(Text *source, const Operation *entry, const char *kind,
                          const char *const types[2]) {
  text_printf(source, "LANE_INLINE %s %s_%s(", types[lane_is_wide(entry->result)], kind,
              entry->name);
  for (unsigned k = 0; k < entry->arity; k++)
    text_printf(source, "%s%s in%u", k ? ", " : "", types[lane_is_wide(entry->operands[k])], k);
  text_add(source, ") {\n");
}

void define_scalar_operations(const Writer *w, Text *source) {
  for (OperationId id = 0; id < OPERATION_COUNT; id++) {
    const Operation *entry = &isa_operations[id];
    if (!w->has_scalar[id]) continue;
    write_heading(source, entry, "scalar", (const char *const[]){"u32", "u64"});
    for (unsigned k = 0; k < entry->arity; k++) {
      const char *type = type_names[entry->operands[k]];
      text_printf(source, "%s %c = read_%s(in%u);\n", type, 'a' + k, type, k);
    }
    const char *type = type_names[entry->result];
    text_printf(source, "return write_%s(", type);
    // Only equal numbers and NaNs need the care that these two entries take.
    if (id == OP_min_f32 || id == OP_max_f32)
      text_printf(source,
                  "__builtin_expect(__builtin_islessgreater(a, b), 1) ? (a %c b ? a : b) : ",
                  id == OP_min_f32 ? '<' : '>');
    text_printf(source, "(%s)(%s));\n}\n", type, entry->expression);
  }
}

static bool goes_by_halves(const Operation *entry) {
  bool wide = lane_is_wide(entry->result) || entry->has_wide_step;
  for (unsigned k = 0; k < entry->arity; k++) wide |= lane_is_wide(entry->operands[k]);
  return wide;
}

// `half` is "low", "high", or null for the whole.
static void write_vector_expression(Text *source, const Operation *entry, const char *half) {
  text_add(source, "({\n");
  for (unsigned k = 0; k < entry->arity; k++) {
    text_printf(source, "__auto_type %c = OF_BITS(%s, ", 'a' + k, type_names[entry->operands[k]]);
    if (!half)
      text_printf(source, "in%u);\n", k);
    else if (lane_is_wide(entry->operands[k]))
      text_printf(source, "in%u.%s);\n", k, half);
    else
      text_printf(source, "HALF_OF(in%u, %s));\n", k, *half == 'l' ? "0" : "LANES / 2");
  }
  text_printf(source, "RESULT(%s, %s);\n})", type_names[entry->result], entry->expression);
}

void define_vector_operations(const Writer *w, Text *source) {
  for (OperationId id = 0; id < OPERATION_COUNT; id++) {
    const Operation *entry = &isa_operations[id];
    if (!w->has_vector[id]) continue;
    write_heading(source, entry, "vector", (const char *const[]){"Narrow", "Wide"});
    if (goes_by_halves(entry)) {
      text_add(source, "__auto_type low = ");
      write_vector_expression(source, entry, "low");
      text_add(source, ";\n__auto_type high = ");
      write_vector_expression(source, entry, "high");
      text_add(source, lane_is_wide(entry->result) ? ";\nreturn (Wide){low, high}"
                                                   : ";\nreturn JOINED(low, high)");
    } else {
      text_add(source, "return ");
      write_vector_expression(source, entry, NULL);
    }
    text_add(source, ";\n}\n");
  }
}

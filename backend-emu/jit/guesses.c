// Results that are affine in most warps but not in all, such as `i / width` or `min(x, width - 1)`.
// Compiled code tests each guess, and a warp for which it is wrong goes to the interpreter. If that
// happens often, the kernel is planned again with the operation distrusted.
#include <string.h>

#include "backend-emu/jit/plan.h"

// A divisor must be this many times the span of the lanes, so that few warps straddle a multiple.
enum { LEAST_SPANS = 8, LEAST_SPANS_OF_STEP = 4, WIDEST_SPAN = 1 << 16 };

static uint64_t sample_of(const Plan *plan, const IrValue *value) {
  u64 bits[MAX_ARITY] = {0};
  if (value->kind == VALUE_PARAMETER) memcpy(bits, plan->parameters + value->bits, value->size);
  if (value->kind != VALUE_DERIVED) return bits[0];
  for (unsigned k = 0; k < MAX_ARITY && value->inputs[k]; k++)
    bits[k] = plan->samples[value->inputs[k]];
  return isa_evaluate((OperationId)value->bits, bits);
}

void prepare_guesses(Plan *plan) {
  const IrProgram *program = plan->program;
  plan->samples = ZONE_NEW(&plan->zone, uint64_t, program->values.count);
  for (uint32_t i = 0; i < program->invariants.count; i++) {
    IrValueId id = program->invariants.items[i];
    VectorShape shape = plan->shapes[id];
    plan->samples[id] =
        shape.is_exact ? (uint64_t)shape.table->least : sample_of(plan, value_of(plan, id));
  }
  // The second round finds what a loop carries back to its head.
  plan->feeds_index = ZONE_NEW(&plan->zone, bool, program->values.count);
  for (uint32_t i = 2 * program->ops.count; i-- > 0;) {
    const IrOp *op = op_at(plan, i % program->ops.count);
    if (op->kind == IR_LOAD || op->kind == IR_STORE) plan->feeds_index[op->in[IR_INDEX]] = true;
    if (op->kind != IR_COMPUTE || !plan->feeds_index[op->out[0]] || !shape_rules[op->operation])
      continue;
    for (unsigned k = 0; k < op->input_count; k++) plan->feeds_index[op->in[k]] = true;
  }
}

// Whether a value is like `bound - index`. Divided by a loop's step, that is the thread's trip
// count, which is the same for all lanes in every warp but one.
static bool counts_down(VectorShape shape) { return shape.table->pattern->most == 0; }

static bool seldom_straddles(VectorShape shape, uint64_t divisor) {
  uint64_t span = (uint64_t)(shape.table->pattern->most - shape.table->pattern->least);
  bool splits_at_warps = has_no_carry(shape) && divisor % WARP_LANES == 0 && span < WARP_LANES &&
                         shape.zeros >= first_lane(WARP_LANES) &&
                         shape.table->pattern->least == 0 &&
                         table_at(shape.table, 0) % WARP_LANES == 0;
  return divisor && (splits_at_warps ||
                     divisor / (counts_down(shape) ? LEAST_SPANS_OF_STEP : LEAST_SPANS) > span);
}

// The first operand differs between lanes, and the second does not.
static Guess guess_for(const Plan *plan, const IrOp *op, VectorShape shape, IrValueId other) {
  uint64_t operand = value_of(plan, other)->wide ? plan->samples[other] : (u32)plan->samples[other];
  bool is_fixed = is_constant(plan->shapes[other]) && !is_variable(plan, other);
  bool is_useful = plan->feeds_index[op->out[0]];
  unsigned bits = shape.table->wide ? 64 : 32;
  switch (shape_rules[op->operation]) {
    case RULE_SHIFT_RIGHT:
      if (!is_fixed || operand >= bits) return GUESS_NONE;
      if (operand == bits - 1) return GUESS_ZERO; // as dividing a signed index starts
      return (is_useful || counts_down(shape)) && seldom_straddles(shape, 1ULL << operand)
                 ? GUESS_UNIFORM
                 : GUESS_NONE;
    case RULE_AND:
      return is_useful && is_fixed && !(operand & (operand + 1)) &&
                     seldom_straddles(shape, operand + 1)
                 ? GUESS_SAME_PATTERN
                 : GUESS_NONE;
    case RULE_QUOTIENT: {
      bool is_grid_step = !operand && !is_variable(plan, other) && counts_down(shape);
      return is_grid_step || seldom_straddles(shape, operand) ? GUESS_UNIFORM : GUESS_NONE;
    }
    case RULE_REMAINDER: return seldom_straddles(shape, operand) ? GUESS_SAME_PATTERN : GUESS_NONE;
    case RULE_CLAMP: return is_useful ? GUESS_SAME_PATTERN : GUESS_NONE;
    case RULE_SELECT:
      return is_useful && plan->shapes[op->in[2]].kind == SHAPE_MASK ? GUESS_CHOICE : GUESS_NONE;
    default: return GUESS_NONE;
  }
}

VectorShape guess_shape(Plan *plan, uint32_t position) {
  const IrOp *op = op_at(plan, position);
  ShapeRule rule = shape_rules[op->operation];
  if (op->input_count < 2) return VARYING_SHAPE;
  unsigned moving = moving_operand(plan, op);
  VectorShape shape = plan->shapes[op->in[moving]];
  bool commutes = rule == RULE_CLAMP || rule == RULE_SELECT || rule == RULE_AND;
  if (shape.kind != SHAPE_AFFINE || shape.scaled || is_uniform(shape) || (moving && !commutes) ||
      !is_uniform(plan->shapes[op->in[!moving]]) ||
      !table_within(shape.table->pattern, -WIDEST_SPAN, WIDEST_SPAN))
    return VARYING_SHAPE;
  ThreadTables *tables = &plan->tables;
  switch (plan->ops[position].guess = guess_for(plan, op, shape, op->in[!moving])) {
    case GUESS_ZERO: return shape_exact(table_of_constant(tables, shape.table->wide, 0));
    case GUESS_UNIFORM: return shape_uniform(tables, shape.table->wide, 0);
    case GUESS_SAME_PATTERN: return shape_with(tables, shape, shape.table, 0);
    case GUESS_CHOICE: return shape_with(tables, shape, shape.table, shape.zeros);
    default: return VARYING_SHAPE;
  }
}

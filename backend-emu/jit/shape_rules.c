// The shape of each operation's result, from the shapes of its inputs. This file says only which
// operations keep a value affine. The tables come from evaluating the operations of isa/.
#include "backend-emu/jit/plan.h"

// A value whose lanes lie further apart is likely to wrap round when it is widened.
enum { WIDEST_WIDENED = 1 << 29 };
enum { ADDRESS_ZEROS = 8 }; // the other bits of a variable's address change from run to run

const ShapeRule shape_rules[OPERATION_COUNT] = {
#define BOTH_WIDTHS(stem, rule) [OP_##stem##32] = (rule), [OP_##stem##64] = (rule)
#define INTEGERS(stem, rule) BOTH_WIDTHS(stem##_s, rule), BOTH_WIDTHS(stem##_u, rule)
    BOTH_WIDTHS(mov_b, RULE_SUM),
    BOTH_WIDTHS(add_b, RULE_SUM),
    BOTH_WIDTHS(sub_b, RULE_SUM),
    BOTH_WIDTHS(neg_s, RULE_SUM),
    BOTH_WIDTHS(not_b, RULE_SUM),
    [OP_cvt_u32_u64] = RULE_SUM,
    [OP_cvt_s64_s32] = RULE_WIDEN,
    [OP_cvt_u64_u32] = RULE_WIDEN,
    BOTH_WIDTHS(mul_lo_b, RULE_PRODUCT),
    BOTH_WIDTHS(mad_lo_b, RULE_PRODUCT),
    [OP_mul_wide_s32] = RULE_PRODUCT,
    [OP_mul_wide_u32] = RULE_PRODUCT,
    [OP_mad_wide_s32] = RULE_PRODUCT,
    [OP_mad_wide_u32] = RULE_PRODUCT,
    BOTH_WIDTHS(shl_b, RULE_SHIFT_LEFT),
    BOTH_WIDTHS(selp_b, RULE_SELECT),
    BOTH_WIDTHS(and_b, RULE_AND),
    BOTH_WIDTHS(or_b, RULE_OR),
    BOTH_WIDTHS(xor_b, RULE_OR),
    BOTH_WIDTHS(shr_b, RULE_SHIFT_RIGHT),
    BOTH_WIDTHS(shr_s, RULE_SHIFT_RIGHT),
    INTEGERS(div, RULE_QUOTIENT),
    INTEGERS(rem, RULE_REMAINDER),
    INTEGERS(min, RULE_CLAMP),
    INTEGERS(max, RULE_CLAMP),
    INTEGERS(setp_lt, RULE_ORDER),
    INTEGERS(setp_le, RULE_ORDER),
    INTEGERS(setp_gt, RULE_ORDER),
    INTEGERS(setp_ge, RULE_ORDER),
    BOTH_WIDTHS(setp_eq_b, RULE_EQUALITY),
    BOTH_WIDTHS(setp_ne_b, RULE_EQUALITY),
#undef INTEGERS
#undef BOTH_WIDTHS
};

// An operation, and the shapes of its inputs.
typedef struct {
  ThreadTables *tables;
  OperationId operation;
  const Operation *entry;
  bool wide;
  VectorShape in[MAX_ARITY];
} ShapedOperation;

static const ThreadTable *apply(const ShapedOperation *c, OperationId operation,
                                const VectorShape *in) {
  const ThreadTable *operands[MAX_ARITY] = {0};
  for (unsigned k = 0; k < isa_operations[operation].arity; k++) operands[k] = in[k].table;
  return table_apply(c->tables, operation, operands);
}

static const ThreadTable *apply_to_pair(const ShapedOperation *c, OperationId operation,
                                        VectorShape a, VectorShape b) {
  return apply(c, operation, (VectorShape[MAX_ARITY]){a, b});
}

static const ThreadTable *resize(const ShapedOperation *c, OperationId conversion,
                                 const ThreadTable *table) {
  return table ? table_apply(c->tables, conversion, (const ThreadTable *[MAX_ARITY]){table}) : NULL;
}

static VectorShape sum(const ShapedOperation *c, OperationId operation, const VectorShape *in) {
  VectorShape shape = {0};
  unsigned zeros = MOST_ZEROS;
  for (unsigned k = 0; k < isa_operations[operation].arity; k++) {
    if (in[k].kind != SHAPE_AFFINE ||
        (shape.scaled && in[k].scaled && shape.scaled != in[k].scaled))
      return VARYING_SHAPE;
    if (in[k].scaled) shape.scaled = in[k].scaled;
    zeros = smaller(zeros, in[k].zeros);
  }
  if (operation == OP_cvt_u32_u64) shape.scaled = resize(c, operation, shape.scaled);
  return shape_with(c->tables, shape, apply(c, operation, in), zeros);
}

// Unless the value is exact, this supposes that no lane wraps round; see may_wrap.
static VectorShape widened(const ShapedOperation *c, unsigned input) {
  VectorShape shape = c->in[input];
  if (!c->wide || shape.table->wide) return shape;
  bool is_signed = c->entry->operands[input] == LANE_s32;
  if (shape.is_exact)
    return shape_exact(resize(c, is_signed ? OP_cvt_s64_s32 : OP_cvt_u64_u32, shape.table));
  if (!table_within(shape.table, -WIDEST_WIDENED, WIDEST_WIDENED)) return VARYING_SHAPE;
  shape.scaled = resize(c, OP_cvt_s64_s32, shape.scaled);
  return shape_with(c->tables, shape, resize(c, OP_cvt_s64_s32, shape.table), shape.zeros);
}

// The second is uniform. Unless it is exact too, it becomes the factor of the first's pattern.
static VectorShape product(const ShapedOperation *c, VectorShape a, VectorShape b) {
  if (a.kind != SHAPE_AFFINE || !is_uniform(b)) return VARYING_SHAPE;
  const ThreadTable *table = apply_to_pair(c, c->wide ? OP_mul_lo_b64 : OP_mul_lo_b32, a, b);
  if (b.is_exact && a.is_exact) return shape_exact(table);
  unsigned zeros = a.zeros + shape_alignment(b);
  if (b.is_exact) return shape_with(c->tables, a, table, zeros);
  if (is_uniform(a))
    return shape_with(c->tables, a, table, smaller(zeros, b.zeros + shape_alignment(a)));
  if (a.scaled && !table_is(a.table->pattern, 0)) return VARYING_SHAPE;
  VectorShape shape = shape_uniform(c->tables, c->wide, shape_alignment(a) + shape_alignment(b));
  shape.scaled = a.scaled ? a.scaled : a.table->pattern;
  return shape;
}

static VectorShape product_and_sum(const ShapedOperation *c) {
  unsigned by = multiplier_of(c->in[1]);
  VectorShape terms[MAX_ARITY] = {product(c, widened(c, !by), widened(c, by)), c->in[2]};
  return c->entry->arity == 2 ? terms[0] : sum(c, c->wide ? OP_add_b64 : OP_add_b32, terms);
}

static VectorShape shifted_left(const ShapedOperation *c) {
  if (!is_uniform(c->in[1])) return VARYING_SHAPE;
  VectorShape one = shape_exact(table_of_constant(c->tables, c->wide, 1));
  return product(c, c->in[0],
                 c->in[1].is_exact ? shape_exact(apply_to_pair(c, c->operation, one, c->in[1]))
                                   : shape_uniform(c->tables, c->wide, 0));
}

static VectorShape flipped(const ShapedOperation *c) {
  unsigned moving = is_uniform(c->in[0]), bits = first_lane(WARP_LANES);
  VectorShape line = shape_with(c->tables, c->in[moving], c->in[moving].table, bits);
  bool is_line = c->in[moving].zeros >= bits && !line.scaled && table_is_regular(line.table);
  FOR_ALL_LANES (lane) is_line &= table_at(line.table, lane) == lane;
  if (!is_line || !is_uniform(c->in[!moving]) ||
      (c->operation != OP_xor_b32 && c->operation != OP_xor_b64))
    return VARYING_SHAPE;
  return (VectorShape){.kind = SHAPE_FLIPPED, .table = line.table};
}

static VectorShape bitwise(const ShapedOperation *c) {
  bool is_and = shape_rules[c->operation] == RULE_AND;
  // An exact operand may touch only those bits of the other that are known.
  for (unsigned k = 0; k < 2; k++) {
    VectorShape value = c->in[!k], bits = c->in[k];
    int64_t known = (1 << value.zeros) - 1;
    bool is_low = bits.is_exact && table_within(bits.table, 0, known);
    if (is_and && is_low) return shape_exact(apply(c, c->operation, c->in));
    if (is_and ? bits.is_exact && table_within(bits.table, ~known, -1) : is_low)
      return shape_with(c->tables, value, apply(c, c->operation, c->in), value.zeros);
  }
  unsigned zeros = smaller(c->in[0].zeros, c->in[1].zeros), cleared = 0;
  VectorShape in[MAX_ARITY] = {0};
  for (unsigned k = 0; k < 2; k++) {
    in[k] = shape_with(c->tables, c->in[k], c->in[k].table, zeros);
    if (!has_no_carry(in[k])) return flipped(c);
    if (is_and && shape_alignment(c->in[k]) > cleared) cleared = shape_alignment(c->in[k]);
  }
  if (cleared > zeros) return shape_uniform(c->tables, c->wide, cleared);
  return shape_with(c->tables, in[0], apply(c, c->operation, in), zeros);
}

static VectorShape shifted_right(const ShapedOperation *c) {
  VectorShape value = c->in[0], amount = c->in[1];
  if (!is_constant(amount) || !has_no_carry(value)) return VARYING_SHAPE;
  unsigned shift = smaller((u32)amount.table->least, value.zeros);
  return shape_with(c->tables, value, apply(c, c->operation, c->in), value.zeros - shift);
}

static VectorShape compared(const ShapedOperation *c) {
  unsigned moving = is_uniform(c->in[0]);
  bool is_simple = is_uniform(c->in[!moving]) && !c->in[moving].scaled &&
                   table_within(c->in[moving].table->pattern, -WIDEST_WIDENED, WIDEST_WIDENED);
  return is_simple ? MASK_SHAPE : VARYING_SHAPE;
}

static VectorShape by_rule(const ShapedOperation *c) {
  switch (shape_rules[c->operation]) {
    case RULE_SUM: return sum(c, c->operation, c->in);
    case RULE_WIDEN: return widened(c, 0);
    case RULE_PRODUCT: return product_and_sum(c);
    case RULE_SHIFT_LEFT: return shifted_left(c);
    case RULE_SELECT:
      return is_uniform(c->in[2]) ? shape_merge(c->tables, c->in[0], c->in[1]) : VARYING_SHAPE;
    case RULE_AND:
    case RULE_OR: return bitwise(c);
    case RULE_SHIFT_RIGHT: return shifted_right(c);
    case RULE_ORDER:
    case RULE_EQUALITY: return compared(c);
    default: return VARYING_SHAPE;
  }
}

// A linear operation with uniform operands acts on a flipped value as it does on the affine one.
static VectorShape from_flipped(ShapedOperation *c) {
  ShapeRule rule = shape_rules[c->operation];
  unsigned flips = 0;
  for (unsigned k = 0; k < c->entry->arity; k++) {
    if (is_uniform(c->in[k])) continue;
    if (c->in[k].kind != SHAPE_FLIPPED || flips++) return VARYING_SHAPE;
    c->in[k].kind = SHAPE_AFFINE;
  }
  VectorShape shape = rule <= RULE_SHIFT_LEFT ? by_rule(c) : VARYING_SHAPE;
  if (shape.kind != SHAPE_AFFINE || shape.scaled || !is_regular(shape)) return VARYING_SHAPE;
  return (VectorShape){.kind = SHAPE_FLIPPED, .table = shape.table->pattern};
}

bool is_logic(OperationId operation) {
  return operation == OP_and_b32 || operation == OP_or_b32 || operation == OP_xor_b32 ||
         operation == OP_not_b32 || operation == OP_mov_b32 || operation == OP_selp_b32;
}

static VectorShape shape_of_computation(Plan *plan, OperationId operation, const IrValueId *in) {
  const Operation *entry = &isa_operations[operation];
  ShapedOperation c = {&plan->tables, operation, entry, .wide = lane_is_wide(entry->result)};
  bool affine = true, uniform = true, truths = is_logic(operation), local = false;
  bool exact = !entry->calls_math && !lane_is_float(entry->result);
  for (unsigned k = 0; k < MAX_ARITY; k++) c.in[k] = plan->shapes[k < entry->arity ? in[k] : 0];
  for (unsigned k = 0; k < entry->arity; k++) {
    affine &= c.in[k].kind == SHAPE_AFFINE;
    uniform &= is_uniform(c.in[k]);
    exact &= c.in[k].is_exact && !lane_is_float(entry->operands[k]);
    truths &= c.in[k].is_truth;
    local |= c.in[k].local;
  }
  if (exact) return shape_exact(apply(&c, operation, c.in));
  if (truths && !uniform) return MASK_SHAPE;
  VectorShape shape = affine ? by_rule(&c) : from_flipped(&c);
  if (uniform && shape.kind != SHAPE_AFFINE) shape = shape_uniform(c.tables, c.wide, 0);
  if (shape.kind != SHAPE_AFFINE) return shape;
  shape.local = local && c.wide;
  shape.is_truth |= uniform && (truths || entry->result == LANE_pred);
  return shape;
}

bool may_wrap(const Plan *plan, const IrOp *op, unsigned input) {
  const Operation *entry = &isa_operations[op->operation];
  VectorShape shape = plan->shapes[op->in[input]];
  ShapeRule rule = shape_rules[op->operation];
  return (rule == RULE_WIDEN || rule == RULE_PRODUCT) && lane_is_wide(entry->result) &&
         !lane_is_wide(entry->operands[input]) && !shape.is_exact && !has_no_carry(shape);
}

// On ARM the host's addresses have 48 bits, and mostly lie above the windows.
static bool may_be_address(uint64_t bits) {
  bool in_window = bits >= SHARED_WINDOW && bits < LOCAL_WINDOW + WINDOW_SIZE;
  return bits > UINT32_MAX && bits >> 48 == 0 && !in_window;
}

static VectorShape shape_of_invariant(Plan *plan, const IrValue *value) {
  ThreadTables *tables = &plan->tables;
  uint64_t bits = value->bits, axis = bits - SPECIAL_BLOCK_SIZE_X;
  if (value->kind == VALUE_DERIVED)
    return shape_of_computation(plan, (OperationId)bits, value->inputs);
  if (value->kind == VALUE_SPECIAL && axis < 3 && plan->layout.size[axis])
    return shape_exact(table_of_constant(tables, false, plan->layout.size[axis]));
  if (value->kind != VALUE_CONSTANT) return shape_uniform(tables, value->wide, 0);
  if (!may_be_address(bits)) return shape_exact(table_of_constant(tables, value->wide, bits));
  return shape_uniform(tables, true, smaller((unsigned)__builtin_ctzll(bits), ADDRESS_ZEROS));
}

void shape_invariants(Plan *plan) {
  plan->shapes[0] = shape_exact(table_of_constant(&plan->tables, false, 0));
  for (uint32_t i = 0; i < plan->program->invariants.count; i++) {
    IrValueId id = plan->program->invariants.items[i];
    plan->shapes[id] = shape_of_invariant(plan, value_of(plan, id));
  }
}

// The idle lanes of a last warp are numbered in whichever way keeps that warp like the others.
static int64_t special_of_thread(const BlockLayout *layout, IrSpecial special, uint32_t thread) {
  uint32_t width = layout->size[0] ? layout->size[0] : MAX_THREADS, depth = layout->size[2];
  if (width * layout->size[1] * depth == 1) thread = 0;
  uint32_t line = thread / width, plane = depth > 1 ? line / layout->size[1] : 0;
  uint32_t bit = 1U << thread % WARP_LANES;
  switch (special) {
    case SPECIAL_THREAD_X: return thread % width;
    case SPECIAL_THREAD_Y: return line - plane * layout->size[1];
    case SPECIAL_THREAD_Z: return plane;
    case SPECIAL_LANE: return thread % WARP_LANES;
    case SPECIAL_LANES_EQUAL: return bit;
    case SPECIAL_LANES_BELOW: return bit - 1;
    case SPECIAL_LANES_UP_TO: return (bit - 1) | bit;
    case SPECIAL_LANES_ABOVE: return ~((bit - 1) | bit);
    case SPECIAL_LANES_FROM: return ~(bit - 1);
    default: return thread / WARP_LANES;
  }
}

static VectorShape shape_of_special(Plan *plan, IrSpecial special) {
  ThreadTables *tables = &plan->tables;
  if (special <= SPECIAL_THREAD_Z || (special >= SPECIAL_LANE && special <= SPECIAL_WARP)) {
    for (uint32_t thread = 0; thread < tables->threads; thread++)
      tables->draft[thread] = special_of_thread(&plan->layout, special, thread);
    return shape_exact(table_from_draft(tables, false, tables->threads));
  }
  bool is_shared = special <= SPECIAL_BLOCK_Z || special >= SPECIAL_ACTIVE_LANES;
  return is_shared ? shape_uniform(tables, false, 0) : VARYING_SHAPE;
}

static VectorShape shape_of_collective(Plan *plan, const IrOp *op) {
  CollectiveKind kind = op->collective.kind;
  VectorShape answer = shape_uniform(&plan->tables, false, 0);
  VectorShape bounds = plan->shapes[op->in[COLLECTIVE_C]];
  answer.is_truth = kind > COLLECTIVE_VOTE_BALLOT;
  bool gives_one_answer = kind == COLLECTIVE_SHUFFLE_INDEX
                              ? is_uniform(plan->shapes[op->in[COLLECTIVE_B]]) && bounds.is_exact &&
                                    table_is(bounds.table, WARP_LANES - 1)
                              : kind >= COLLECTIVE_VOTE_BALLOT && kind <= COLLECTIVE_VOTE_UNIFORM &&
                                    is_uniform(plan->shapes[op->in[COLLECTIVE_MASK]]);
  return gives_one_answer && !op->out[1] ? answer : VARYING_SHAPE;
}

static VectorShape guarded_computation(Plan *plan, uint32_t position) {
  const IrOp *op = op_at(plan, position);
  PlannedOp *planned = &plan->ops[position];
  planned->guess = GUESS_NONE;
  if (op->rounding) return VARYING_SHAPE;
  VectorShape shape = shape_of_computation(plan, op->operation, op->in);
  if (!planned->advice.is_distrusted)
    return shape.kind == SHAPE_VARYING ? guess_shape(plan, position) : shape;
  for (unsigned k = 0; shape.kind != SHAPE_VARYING && k < op->input_count; k++)
    if (may_wrap(plan, op, k)) return VARYING_SHAPE;
  return shape;
}

VectorShape shape_of_result(Plan *plan, uint32_t position) {
  const IrOp *op = op_at(plan, position);
  VectorShape shape = VARYING_SHAPE;
  switch (op->kind) {
    case IR_COMPUTE: return guarded_computation(plan, position);
    case IR_SPECIAL: return shape_of_special(plan, op->special);
    case IR_COLLECTIVE: return shape_of_collective(plan, op);
    case IR_FRAME_ADDRESS:
      shape = shape_uniform(&plan->tables, true, 0);
      shape.local = true;
      return shape;
    case IR_LOAD:
      return loads_one_value(plan, op) ? shape_uniform(&plan->tables, op->access.size == 8, 0)
                                       : shape;
    default: return shape;
  }
}

// Single-precision arithmetic on a GPU gives one NaN, 0x7fffffff; a CPU gives others, which print
// as "-nan". Making every result canonical would double the work, so it is done only where a NaN's
// bits can be seen. A value is `loose` if any NaN in it must have come from arithmetic, so that the
// fix can be put off.
#include "backend-emu/ir/lowering.h"

static bool is_arithmetic(const IrOp *op) {
  return op->kind == IR_COMPUTE && isa_operations[op->operation].result == LANE_f32;
}

static bool may_make_nan(const IrOp *op) {
  return is_arithmetic(op) && op->operation != OP_cvt_f32_s32 && op->operation != OP_cvt_f32_u32 &&
         op->operation != OP_saturate_f32;
}

// Whether the operation's result is one of its inputs, and this is one of those.
static bool passes_on(const IrOp *op, unsigned input) {
  return op->kind == IR_COMPUTE &&
         (op->operation == OP_mov_b32 || (op->operation == OP_selp_b32 && input < 2));
}

static bool sees_bits(const Lowering *l, const IrOp *op, unsigned input) {
  if (passes_on(op, input)) return !ir_value(l, op->out[0])->loose_nan;
  if (op->kind != IR_COMPUTE) return true;
  const Operation *entry = &isa_operations[op->operation];
  return entry->operands[input] != LANE_f32 || entry->result == LANE_f64 ||
         entry->cost == COST_SCALAR;
}

// A bit for each kind of shuffle, or none for any other operation.
static uint32_t shuffle_bit(const IrOp *op) {
  bool is_shuffle = op->kind == IR_COLLECTIVE && collective_is_shuffle(op->collective.kind);
  return is_shuffle ? 1U << op->collective.kind : 0;
}

// A shuffle only moves bits, so they are seen only if its result's are. Lanes can meet at different
// shuffles of one kind, so this finds the kinds of which any result is seen.
static uint32_t find_seen_shuffles(Lowering *l) {
  uint32_t *kinds = ZONE_NEW(l->zone, uint32_t, l->program->values.count), seen = 0;
  for (uint32_t i = 0; i < l->ops.count; i++) {
    const IrOp *op = &l->ops.items[i];
    if (shuffle_bit(op) && op->out[0]) kinds[op->out[0]] |= shuffle_bit(op);
  }
  for (uint32_t i = 0; i < l->ops.count; i++) {
    const IrOp *op = &l->ops.items[i];
    for (unsigned k = 0; k < op->input_count; k++)
      if (sees_bits(l, op, k)) seen |= kinds[op->in[k]];
  }
  return seen;
}

static bool keeps_nans_loose(const IrValue *input) {
  f32 number = f32_of_bits((u32)input->bits);
  return input->kind == VALUE_CONSTANT ? !__builtin_isnan(number) : input->loose_nan;
}

// Updates what is known of an operation's results, and returns whether that changed.
static bool refine(Lowering *l, const IrOp *op) {
  bool loose = is_arithmetic(op) || passes_on(op, 0), arithmetic = may_make_nan(op);
  for (unsigned k = 0; passes_on(op, k) && k < op->input_count; k++) {
    loose &= keeps_nans_loose(ir_value(l, op->in[k]));
    arithmetic |= ir_value(l, op->in[k])->arithmetic;
  }
  bool changed = false;
  for (unsigned k = 0; k < op->output_count; k++) {
    IrValue *value = ir_value(l, op->out[k]);
    changed |= (value->loose_nan && !loose) || (!value->arithmetic && arithmetic);
    value->loose_nan &= loose;
    value->arithmetic |= arithmetic;
  }
  return changed;
}

// Only moves and selects inherit looseness from their inputs, so this lists those users of each
// value. A list starts at the value's `touched_at`, and a link is twice the position, plus the
// input.
static uint32_t *chain_users(Lowering *l) {
  uint32_t *next_user = ZONE_NEW(l->zone, uint32_t, 2 * l->ops.count);
  for (uint32_t i = 0; i < l->ops.count; i++) {
    const IrOp *op = &l->ops.items[i];
    for (unsigned k = 0; k < op->input_count && passes_on(op, k); k++) {
      next_user[2 * i + k] = ir_value(l, op->in[k])->touched_at;
      ir_value(l, op->in[k])->touched_at = 2 * i + k;
    }
  }
  return next_user;
}

static void find_loose_values(Lowering *l) {
  Indices pending = {0};
  for (uint32_t i = l->ops.count; i-- > 0;) {
    const IrOp *op = &l->ops.items[i];
    for (unsigned k = 0; k < op->output_count; k++) {
      ir_value(l, op->out[k])->loose_nan = !l->watch.instructions;
      ir_value(l, op->out[k])->touched_at = 0;
    }
    LIST_ADD(l->zone, pending) = i;
  }
  const uint32_t *next_user = chain_users(l);
  while (pending.count) {
    const IrOp *op = &l->ops.items[pending.items[--pending.count]];
    if (!refine(l, op)) continue;
    for (unsigned k = 0; k < op->output_count; k++)
      for (uint32_t user = ir_value(l, op->out[k])->touched_at; user; user = next_user[user])
        LIST_ADD(l->zone, pending) = user / 2;
  }
}

void ir_canonicalise_nans(Lowering *l) {
  find_loose_values(l);
  uint32_t seen_shuffles = find_seen_shuffles(l);
  IrOps ops = l->ops;
  l->ops = (IrOps){0};
  for (uint32_t i = 0; i < ops.count; i++) {
    IrOp op = ops.items[i];
    l->at = op.origin;
    for (unsigned k = 0; k < op.input_count; k++) {
      const IrValue *input = ir_value(l, op.in[k]);
      bool only_moves = k == COLLECTIVE_A && shuffle_bit(&op) & ~seen_shuffles;
      if (input->loose_nan && input->arithmetic && sees_bits(l, &op, k) && !only_moves)
        op.in[k] = COMPUTE(l, OP_canonical_nan, op.in[k]);
    }
    LIST_ADD(l->zone, l->ops) = op;
    if (!may_make_nan(&op) || ir_value(l, op.out[0])->loose_nan) continue;
    COMPUTE(l, OP_canonical_nan, op.out[0]);
    l->ops.items[l->ops.count - 1].out[0] = op.out[0];
  }
}

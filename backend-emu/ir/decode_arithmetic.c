// Arithmetic, logic, comparison and selection.
#include <stdio.h>
#include <string.h>

#include "backend-emu/ir/lowering.h"

enum { NAME_SIZE = 96 };

static void append(char name[NAME_SIZE], const char *part) {
  size_t length = strlen(name);
  snprintf(name + length, NAME_SIZE - length, "_%s", part);
}

OperationId ir_match_operation(Lowering *l, const char *stem, const PtxType *const *types,
                               unsigned type_count) {
  char name[NAME_SIZE];
  snprintf(name, sizeof name, "%s", stem);
  for (unsigned i = 0; i < l->at->modifier_count; i++)
    if (!(l->modifiers_taken >> i & 1)) append(name, l->at->modifiers[i]);
  if (!type_count) return NO_OPERATION;
  for (unsigned i = 0; i < type_count; i++)
    append(name, types[i]->kind == 'p' ? "b32" : types[i]->name);
  OperationId operation = isa_find_operation(name);
  char last_kind = types[type_count - 1]->kind;
  if (operation == NO_OPERATION && (last_kind == 's' || last_kind == 'u')) {
    strrchr(name, '_')[1] = 'b';
    operation = isa_find_operation(name);
  }
  if (operation != NO_OPERATION) l->modifiers_taken = UINT32_MAX;
  return operation;
}

IrValueId ir_flush(Lowering *l, IrValueId value, LaneType type) {
  if (type != LANE_f32 && type != LANE_f64) return value;
  return COMPUTE(l, type == LANE_f32 ? OP_flush_f32 : OP_flush_f64, value);
}

// Applies a mode, as its position in "rn|rz|rm|rp", to the operation just emitted.
IrValueId ir_round(Lowering *l, IrValueId computed, int rounding) {
  if (rounding <= ROUND_NEAREST) return computed;
  IrOp *op = &l->ops.items[l->ops.count - 1];
  // nvcc's round and log1p have such a sum, and changing the CPU's mode is slow.
  if (rounding == ROUND_ZERO && (op->operation == OP_add_f32 || op->operation == OP_add_f64))
    op->operation = op->operation == OP_add_f32 ? OP_add_rz_f32 : OP_add_rz_f64;
  else
    op->rounding = (IrRounding)rounding;
  return computed;
}

static OperationId flushing_form(OperationId operation) {
  char name[NAME_SIZE];
  snprintf(name, sizeof name, "%s_ftz", isa_operations[operation].name);
  OperationId special = isa_find_operation(name);
  return special == NO_OPERATION ? operation : special;
}

static bool is_extremum(const Lowering *l) {
  return strcmp(l->at->opcode, "min") == 0 || strcmp(l->at->opcode, "max") == 0;
}

ExtremumOptions ir_take_extremum_options(Lowering *l, const PtxType *type) {
  if (!is_extremum(l)) return (ExtremumOptions){0};
  if (type->kind == 's') return (ExtremumOptions){.not_negative = ir_take(l, "relu")};
  if (type->kind == 'u' || type->bits == 64) return (ExtremumOptions){0};
  bool of_magnitudes = ir_take(l, "abs");
  return (ExtremumOptions){.of_magnitudes = of_magnitudes,
                           .signed_as_product = of_magnitudes && ir_take(l, "xorsign")};
}

IrValueId ir_compute_with(Lowering *l, OperationId operation, ExtremumOptions options,
                          const IrValueId inputs[MAX_ARITY]) {
  IrValueId compared[MAX_ARITY];
  for (unsigned i = 0; i < MAX_ARITY; i++)
    compared[i] =
        inputs[i] && options.of_magnitudes ? COMPUTE(l, OP_abs_f32, inputs[i]) : inputs[i];
  IrValueId result = ir_compute(l, operation, compared);
  if (isa_operations[operation].arity == 2 && inputs[2])
    result = COMPUTE(l, operation, result, compared[2]);
  if (!options.not_negative) return result;
  result = ir_extend(l, result, isa_operations[operation].result);
  return COMPUTE(l, OP_max_s32, result, ir_constant(l, false, 0));
}

// What an instruction does to single numbers.
typedef struct {
  OperationId operation;
  unsigned arity;
  int rounding;
  bool flushes, saturates;
  ExtremumOptions options;
} Computation;

static Computation take_computation(Lowering *l, const PtxType *const *types, unsigned type_count) {
  bool floating = types[0]->kind == 'f';
  Computation c = {.options = ir_take_extremum_options(l, types[0])};
  c.rounding = floating ? ir_take_one_of(l, "rn|rz|rm|rp") : -1;
  c.flushes = floating && ir_take(l, "ftz");
  c.saturates = floating && ir_take(l, "sat");
  c.operation = ir_match_operation(l, ir_arithmetic_opcode(l), types, type_count);
  if (c.operation != NO_OPERATION && c.flushes) c.operation = flushing_form(c.operation);
  // The exact result is as good as any approximation.
  if (c.operation == NO_OPERATION && floating && ir_take(l, "approx|full"))
    c.operation = ir_match_operation(l, l->at->opcode, types, type_count);
  if (c.operation == NO_OPERATION) ir_unsupported(l);
  const Operation *entry = &isa_operations[c.operation];
  c.arity =
      entry->arity + (is_extremum(l) && entry->result == LANE_f32 && l->at->operand_count == 4);
  return c;
}

static IrValueId apply(Lowering *l, const Computation *c, IrValueId inputs[MAX_ARITY]) {
  if (c->operation == OP_prmt_b32) return ir_permute(l, inputs);
  LaneType type = isa_operations[c->operation].result;
  IrValueId sign = c->options.signed_as_product ? COMPUTE(l, OP_xor_b32, inputs[0], inputs[1]) : 0;
  LaneType operands = isa_operations[c->operation].operands[0];
  bool flushes_inputs = c->flushes && c->operation != OP_ex2_approx_f32; // which gives 1 either way
  for (unsigned i = 0; flushes_inputs && i < c->arity; i++)
    inputs[i] = ir_flush(l, inputs[i], operands);
  IrValueId result = ir_round(l, ir_compute_with(l, c->operation, c->options, inputs), c->rounding);
  if (sign) result = COMPUTE(l, OP_give_sign, result, sign);
  if (c->flushes) result = ir_flush(l, result, type);
  if (!c->saturates) return result;
  return COMPUTE(l, type == LANE_f32 ? OP_saturate_f32 : OP_saturate_f64, result);
}

// Of floats, or of 16-bit integers.
static void compute_pairs(Lowering *l, const PtxType *pair) {
  const PtxType *type = ptx_type(pair->name, strlen(pair->name) - strlen("x2"));
  if (!type || l->at->type_count != 1) ir_unsupported(l);
  Computation c = take_computation(l, &type, 1);
  LaneType lane = ir_lane_type(l, pair);
  IrValueId pairs[MAX_ARITY] = {0}, inputs[MAX_ARITY] = {0}, parts[2];
  ir_read_arithmetic(l, c.arity, (LaneType[MAX_ARITY]){lane, lane, lane, lane}, pairs);
  for (unsigned part = 0; part < 2; part++) {
    for (unsigned i = 0; i < c.arity; i++)
      inputs[i] =
          part ? ir_upper_half(l, pairs[i], pair->bits) : ir_resize(l, pairs[i], false, false);
    parts[part] = apply(l, &c, inputs);
  }
  IrValueId result = COMPUTE(l, ir_operation(l, "join_b%u", type->bits), parts[0], parts[1]);
  ir_write(l, &l->at->operands[0], result, lane);
}

// In mixed precision, as in fma.rn.f32.f16, all operands but the last are halves.
static void compute_numbers(Lowering *l) {
  const PtxInstruction *at = l->at;
  bool mixed = at->type_count == 2 && strcmp(at->types[0]->name, "f32") == 0 &&
               at->types[1]->kind == 'h' && at->types[1]->bits == 16;
  Computation c = take_computation(l, at->types, at->type_count - mixed);
  const Operation *entry = &isa_operations[c.operation];
  LaneType types[MAX_ARITY];
  for (unsigned i = 0; i < c.arity; i++)
    types[i] = at->types[0]->kind == 'p' ? LANE_pred : entry->operands[i < entry->arity ? i : 0];
  IrValueId inputs[MAX_ARITY] = {0};
  ir_read_arithmetic(l, c.arity, types, inputs);
  for (unsigned i = 0; mixed && i + 1 < c.arity; i++)
    inputs[i] = ir_widen_half(l, inputs[i], at->types[1], 0, false);
  ir_write(l, &at->operands[0], apply(l, &c, inputs), entry->result);
}

void ir_decode_compute(Lowering *l) {
  if (!l->at->type_count) ir_unsupported(l);
  if (l->at->types[0]->kind == 'h')
    ir_compute_halves(l);
  else if (l->at->types[0]->kind == 'x')
    compute_pairs(l, l->at->types[0]);
  else
    compute_numbers(l);
}

// add, sub and mad may write the carry bit; addc, subc and madc read it too. A GPU subtracts by
// adding the complement, so a carry means no borrow; nvcc's 128-bit division relies on that.
void ir_decode_carrying(Lowering *l) {
  const PtxInstruction *at = l->at;
  bool reads = at->opcode[3] == 'c', writes = ir_take(l, "cc");
  if (!reads && !writes) {
    ir_decode_compute(l);
    return;
  }
  bool multiplies = at->opcode[0] == 'm', subtracts = at->opcode[0] == 's';
  ir_expect_form(l, 1, 3 + multiplies, 3 + multiplies);
  if (!strchr("su", at->types[0]->kind)) ir_unsupported(l);
  LaneType type = ir_lane_type(l, at->types[0]);
  IrValueId a = ir_operand(l, 1, type), b = ir_operand(l, 2, type);
  if (multiplies) {
    OperationId product = ir_match_operation(l, "mul", at->types, 1);
    if (product == NO_OPERATION) ir_unsupported(l);
    a = COMPUTE(l, product, a, b);
    b = ir_operand(l, 3, type);
  }
  if (!l->carry) l->carry = ir_new_value(l, false);
  IrValueId carry = reads ? l->carry : ir_constant(l, false, subtracts);
  unsigned bits = at->types[0]->bits;
  if (subtracts) b = COMPUTE(l, ir_operation(l, "not_b%u", bits), b);
  IrValueId result = COMPUTE(l, ir_operation(l, "addc_b%u", bits), a, b, carry);
  if (writes) ir_assign(l, l->carry, COMPUTE(l, ir_operation(l, "carry_b%u", bits), a, b, carry));
  ir_write(l, &at->operands[0], result, type);
}

static IrValueId comparand(Lowering *l, unsigned index, const PtxType *type, unsigned part,
                           bool flushes) {
  LaneType lane = ir_lane_type(l, type);
  IrValueId value = ir_operand(l, index, lane);
  if (type->kind == 'h') return ir_widen_half(l, value, type, part, flushes);
  return flushes ? ir_flush(l, value, lane) : value;
}

// Compares operands 1 and 2, and returns the count of outcomes: two for pairs of halves. `*combine`
// is how operand 3 joins in, or NO_OPERATION.
static unsigned compare(Lowering *l, const PtxType *type, OperationId *combine,
                        IrValueId outcomes[2]) {
  static const OperationId combiners[] = {NO_OPERATION, OP_and_b32, OP_or_b32, OP_xor_b32};
  static const char *const stems[] = {"setp", "setp_lt", "setp_le", "setp_gt", "setp_ge"};
  *combine = combiners[ir_take_one_of(l, "and|or|xor") + 1];
  unsigned operands = *combine == NO_OPERATION ? 3 : 4;
  ir_expect_form(l, l->at->type_count, operands, operands);
  bool flushes = ir_take(l, "ftz");
  int unsigned_spelling = type->kind == 'u' ? ir_take_one_of(l, "lo|ls|hi|hs") : -1;
  const PtxType *compared = type->kind == 'h' ? ptx_type("f32", 3) : type;
  OperationId operation = ir_match_operation(l, stems[unsigned_spelling + 1], &compared, 1);
  if (operation == NO_OPERATION) ir_unsupported(l);
  unsigned count = type->kind == 'h' ? ir_half_count(l, type) : 1;
  for (unsigned part = 0; part < count; part++) {
    IrValueId a = comparand(l, 1, type, part, flushes), b = comparand(l, 2, type, part, flushes);
    outcomes[part] = COMPUTE(l, operation, a, b);
  }
  return count;
}

static IrValueId combined(Lowering *l, OperationId combine, IrValueId outcome) {
  if (combine == NO_OPERATION) return outcome;
  return COMPUTE(l, combine, outcome, ir_operand(l, 3, LANE_pred));
}

void ir_decode_set_predicate(Lowering *l) {
  ir_expect_form(l, 1, 3, 4);
  OperationId combine;
  IrValueId outcomes[2] = {0};
  unsigned count = compare(l, l->at->types[0], &combine, outcomes);
  const PtxOperand *second, *first = ir_split_pair(&l->at->operands[0], &second);
  if (second && count == 1) outcomes[1] = COMPUTE(l, OP_not_b32, outcomes[0]);
  if (second) outcomes[1] = combined(l, combine, outcomes[1]);
  ir_write(l, first, combined(l, combine, outcomes[0]), LANE_pred);
  ir_write(l, second, outcomes[1], LANE_pred);
}

// True is all ones as an integer, and otherwise 1.
void ir_decode_set(Lowering *l) {
  ir_expect_form(l, 2, 3, 4);
  const PtxType *result = l->at->types[0];
  if (result->bits != 16 && result->bits != 32) ir_unsupported(l);
  OperationId combine;
  IrValueId outcomes[2] = {0}, one = ir_constant(l, false, bits_of_f32(1));
  unsigned count = compare(l, l->at->types[1], &combine, outcomes);
  if (result->kind == 'h' && ir_half_count(l, result) != count) ir_unsupported(l);
  if (result->kind == 'h') one = ir_constant(l, false, ir_half_one(result));
  for (unsigned part = 0; part < count; part++) {
    outcomes[part] = combined(l, combine, outcomes[part]);
    if (strchr("fh", result->kind)) outcomes[part] = COMPUTE(l, OP_and_b32, outcomes[part], one);
  }
  ir_write_halves(l, outcomes, count);
}

static void select_on(Lowering *l, IrValueId condition) {
  LaneType type = ir_lane_type(l, l->at->types[0]);
  IrValueId a = ir_operand(l, 1, type), b = ir_operand(l, 2, type);
  IrValueId result = COMPUTE(l, lane_is_wide(type) ? OP_selp_b64 : OP_selp_b32, a, b, condition);
  ir_write(l, &l->at->operands[0], result, type);
}

void ir_decode_select(Lowering *l) {
  ir_expect_form(l, 1, 4, 4);
  select_on(l, ir_operand(l, 3, LANE_pred));
}

void ir_decode_select_by_sign(Lowering *l) {
  ir_expect_form(l, 2, 4, 4);
  LaneType type = ir_lane_type(l, l->at->types[1]);
  IrValueId sign = ir_operand(l, 3, type);
  if (ir_take(l, "ftz")) sign = ir_flush(l, sign, type);
  OperationId not_negative = ir_operation(l, "setp_ge_%s", l->at->types[1]->name);
  select_on(l, COMPUTE(l, not_negative, sign, ir_constant(l, false, 0)));
}

// Arithmetic on f16 and bf16, alone and in pairs, by way of single precision. See isa/half.def.
#include <string.h>

#include "backend-emu/ir/lowering.h"

static bool is_f16(const PtxType *type) { return type->name[0] == 'f'; }

unsigned ir_half_count(Lowering *l, const PtxType *type) {
  if (strcmp(type->name, "tf32") == 0) ir_unsupported(l);
  return type->bits / 16U;
}

u16 ir_half_one(const PtxType *type) { return is_f16(type) ? 0x3c00 : 0x3f80; }

static IrValueId flush(Lowering *l, IrValueId value, const PtxType *type) {
  return COMPUTE(l, is_f16(type) ? OP_flush_as_f16 : OP_flush_f32, value);
}

static bool takes_upper_half(const Lowering *l, const IrOp *op) {
  uint64_t count;
  return op->operation == OP_shr_b32 && ir_is_known(l, op->in[1], &count) && count == 16;
}

// The predicate, if the value is `one` where that holds and zero elsewhere, as `set` makes it.
static IrValueId truth_of(const Lowering *l, IrValueId value, u32 one) {
  const IrOp *mask = ir_source_of(l, value);
  uint64_t bits;
  if (!mask || mask->operation != OP_and_b32 || !ir_is_known(l, mask->in[1], &bits) || bits != one)
    return 0;
  const IrOp *test = ir_source_of(l, mask->in[0]);
  return test && isa_operations[test->operation].result == LANE_pred ? mask->in[0] : 0;
}

// Looks through packing and unpacking, to the float that was narrowed if there is one.
static IrValueId widen(Lowering *l, IrValueId bits, const PtxType *type, unsigned part) {
  const IrOp *source = ir_source_of(l, bits);
  if (source && source->operation == OP_join_b16) return widen(l, source->in[part], type, 0);
  if (source && !part) {
    if (takes_upper_half(l, source)) return widen(l, source->in[0], type, 1);
    if (source->operation == OP_cvt_u32_u16) return widen(l, source->in[0], type, 0);
    if (source->operation == (is_f16(type) ? OP_narrow_f16 : OP_narrow_bf16))
      return ir_compute_once(l, is_f16(type) ? OP_round_to_f16 : OP_round_to_bf16, source->in[0]);
    IrValueId truth = truth_of(l, bits, ir_half_one(type));
    if (truth) return COMPUTE(l, OP_and_b32, truth, ir_constant(l, false, bits_of_f32(1)));
  }
  static const OperationId widenings[2][2] = {{OP_widen_bf16, OP_widen_upper_bf16},
                                              {OP_widen_f16, OP_widen_upper_f16}};
  return ir_compute_once(l, widenings[is_f16(type)][part], bits);
}

IrValueId ir_widen_half(Lowering *l, IrValueId bits, const PtxType *type, unsigned part,
                        bool flushes) {
  IrValueId value = widen(l, bits, type, part);
  return flushes ? flush(l, value, type) : value;
}

IrValueId ir_narrow_half(Lowering *l, IrValueId value, const PtxType *type, int rounding) {
  static const OperationId redirections[] = {
      [ROUND_ZERO] = OP_redirect_rz, [ROUND_DOWN] = OP_redirect_rm, [ROUND_UP] = OP_redirect_rp};
  IrValueId nearest = COMPUTE(l, is_f16(type) ? OP_narrow_f16 : OP_narrow_bf16, value);
  if (rounding <= ROUND_NEAREST) return nearest;
  return COMPUTE(l, redirections[rounding], nearest, ir_widen_half(l, nearest, type, 0, false),
                 value);
}

IrValueId ir_limit_half(Lowering *l, IrValueId value, int limit) {
  if (limit == NO_LIMIT) return value;
  return limit == LIMIT_RELU ? COMPUTE(l, OP_max_NaN_f32, value, ir_constant(l, false, 0))
                             : COMPUTE(l, OP_saturate_f32, value);
}

void ir_write_halves(Lowering *l, const IrValueId parts[2], unsigned count) {
  IrValueId bits = count == 2 ? COMPUTE(l, OP_join_b16, parts[0], parts[1]) : parts[0];
  ir_write(l, &l->at->operands[0], bits, LANE_u32);
}

static OperationId single_precision_operation(Lowering *l) {
  static const char *const opcodes[] = {"add", "sub", "mul", "fma", "neg",
                                        "abs", "min", "max", "ex2", "tanh"};
  const PtxType *single = ptx_type("f32", 3);
  OperationId operation = NO_OPERATION;
  for (size_t i = 0; i < COUNT_OF(opcodes); i++)
    if (strcmp(ir_arithmetic_opcode(l), opcodes[i]) == 0)
      operation = ir_match_operation(l, opcodes[i], &single, 1);
  if (operation == NO_OPERATION) ir_unsupported(l);
  return operation;
}

static bool is_half(const Lowering *l, IrValueId id, unsigned part, u16 half) {
  uint64_t bits;
  return ir_is_known(l, id, &bits) && (u16)(bits >> 16 * part) == half;
}

// Before sm_90, a sum or a product of bf16 has to be written as an fma with 1, -1 or -0.
static IrValueId fuse(Lowering *l, const PtxType *type, const IrValueId *bits, unsigned part,
                      const IrValueId inputs[MAX_ARITY]) {
  u16 one = ir_half_one(type), sign = 0x8000;
  if (is_half(l, bits[2], part, sign)) return COMPUTE(l, OP_mul_f32, inputs[0], inputs[1]);
  for (unsigned i = 0; i < 2; i++) {
    if (is_half(l, bits[i], part, one)) return COMPUTE(l, OP_add_f32, inputs[2], inputs[!i]);
    if (is_half(l, bits[i], part, one | sign)) return COMPUTE(l, OP_sub_f32, inputs[2], inputs[!i]);
    // nvcc's h2exp and its kin correct their results so. It is a mere sum too.
    if (truth_of(l, inputs[i], bits_of_f32(1))) return ir_compute(l, OP_fma_f32, inputs);
  }
  return ir_compute(l, OP_fma_to_odd, inputs);
}

void ir_compute_halves(Lowering *l) {
  const PtxType *type = l->at->types[0];
  ir_take(l, "rn");
  bool flushes = ir_take(l, "ftz");
  int limit = ir_take_one_of(l, HALF_LIMITS);
  ExtremumOptions options = ir_take_extremum_options(l, type);
  OperationId operation = single_precision_operation(l);
  unsigned arity = isa_operations[operation].arity, count = ir_half_count(l, type);
  if (l->at->type_count != 1) ir_unsupported(l);
  IrValueId bits[MAX_ARITY] = {0}, parts[2] = {0};
  ir_read_arithmetic(l, arity, (LaneType[MAX_ARITY]){LANE_u32, LANE_u32, LANE_u32}, bits);
  for (unsigned part = 0; part < count; part++) {
    IrValueId inputs[MAX_ARITY] = {0};
    for (unsigned i = 0; i < arity; i++) inputs[i] = ir_widen_half(l, bits[i], type, part, flushes);
    IrValueId value = operation == OP_fma_f32 ? fuse(l, type, bits, part, inputs)
                                              : ir_compute_with(l, operation, options, inputs);
    if (options.signed_as_product) {
      IrValueId signs = COMPUTE(l, OP_xor_b32, bits[0], bits[1]);
      value = COMPUTE(l, OP_give_sign, value, part ? signs : COMPUTE(l, OP_widen_bf16, signs));
    }
    if (flushes) value = flush(l, value, type);
    parts[part] = ir_narrow_half(l, ir_limit_half(l, value, limit), type, ROUND_NEAREST);
  }
  ir_write_halves(l, parts, count);
}

// Moves, and conversions between types.
#include <string.h>

#include "backend-emu/ir/lowering.h"

static LaneType unsigned_type(Lowering *l, unsigned bits) {
  if (bits != 8 && bits != 16 && bits != 32) ir_unsupported(l);
  return bits == 8 ? LANE_u8 : bits == 16 ? LANE_u16 : LANE_u32;
}

// Items are joined in pairs, the first lowest.
static IrValueId pack(Lowering *l, const PtxOperand *items, unsigned count, unsigned bits) {
  if (count == 1) return ir_read(l, items, unsigned_type(l, bits));
  IrValueId low = pack(l, items, count / 2, bits / 2);
  IrValueId high = pack(l, items + count / 2, count / 2, bits / 2);
  return COMPUTE(l, ir_operation(l, "join_b%u", bits / 2), low, high);
}

static void unpack(Lowering *l, const PtxOperand *items, unsigned count, unsigned bits,
                   IrValueId value) {
  if (count == 1) {
    ir_write(l, items, value, unsigned_type(l, bits));
    return;
  }
  IrValueId high = ir_upper_half(l, value, bits);
  unpack(l, items, count / 2, bits / 2, ir_resize(l, value, false, false));
  unpack(l, items + count / 2, count / 2, bits / 2, high);
}

void ir_decode_move(Lowering *l) {
  ir_expect_form(l, 1, 2, 2);
  const PtxOperand *to = &l->at->operands[0], *from = &l->at->operands[1];
  if (l->at->types[0]->bits == 128) {
    for (unsigned i = 0; i < 2; i++)
      ir_write(l, &ir_halves_of(l, to)[i], ir_read(l, &ir_halves_of(l, from)[i], LANE_u64),
               LANE_u64);
    return;
  }
  LaneType type = ir_lane_type(l, l->at->types[0]);
  unsigned bits = l->at->types[0]->bits;
  const PtxOperand *vector = to->kind == PTX_VECTOR ? to : from->kind == PTX_VECTOR ? from : NULL;
  if (vector && vector->count != 2 && vector->count != 4) ir_unsupported(l);
  if (vector == to)
    unpack(l, to->items, to->count, bits, ir_read(l, from, type));
  else
    ir_write(l, to, vector ? pack(l, from->items, from->count, bits) : ir_read(l, from, type),
             type);
}

static IrValueId clamp(Lowering *l, IrValueId value, bool is_signed, const PtxType *range) {
  unsigned magnitude_bits = range->bits - (range->kind == 's');
  bool wide = ir_value(l, value)->wide || range->bits >= 32;
  unsigned bits = wide ? 64 : 32;
  value = ir_resize(l, value, wide, is_signed);
  if (is_signed) {
    uint64_t lowest = range->kind == 's' ? UINT64_MAX << magnitude_bits : 0;
    value = COMPUTE(l, ir_operation(l, "max_s%u", bits), value, ir_constant(l, wide, lowest));
  }
  if (magnitude_bits == 64) return value;
  IrValueId highest = ir_constant(l, wide, (1ULL << magnitude_bits) - 1);
  return COMPUTE(l, ir_operation(l, "min_%c%u", is_signed ? 's' : 'u', bits), value, highest);
}

// nvcc divides by a constant with a 64-bit product, a shift and a conversion. Returns the upper
// half of such a product, shifted by the rest, or none.
static IrValueId shifted_high_product(Lowering *l, IrValueId value) {
  const IrOp *shift = ir_source_of(l, value);
  uint64_t count;
  if (!shift || shift->operation != OP_shr_b64 || !ir_is_known(l, shift->in[1], &count) ||
      count - 32 >= 32)
    return 0;
  const IrOp *product = ir_source_of(l, shift->in[0]);
  if (!product || product->operation != OP_mul_wide_u32) return 0;
  IrValueId high = COMPUTE(l, OP_mul_hi_u32, product->in[0], product->in[1]);
  return COMPUTE(l, OP_shr_b32, high, ir_constant(l, false, count - 32));
}

static IrValueId integer_to_integer(Lowering *l, IrValueId value, const PtxType *to,
                                    const PtxType *from) {
  if (ir_take(l, "sat")) value = clamp(l, value, from->kind == 's', to);
  IrValueId quotient = to->bits == 32 ? shifted_high_product(l, value) : 0;
  if (quotient) return quotient;
  return ir_extend(l, ir_resize(l, value, to->bits == 64, from->kind == 's'), ir_lane_type(l, to));
}

static IrValueId convert_integer(Lowering *l, IrValueId value, const char *to,
                                 const PtxType *from) {
  return COMPUTE(l, ir_operation(l, "cvt_%s_%c%d", to, from->kind, from->bits == 64 ? 64 : 32),
                 value);
}

// A double that rounds to a narrower float as the 64-bit integer itself would.
static IrValueId sticky_double(Lowering *l, IrValueId value, const PtxType *from) {
  value = COMPUTE(l, ir_operation(l, "sticky_%s", from->name), value);
  return convert_integer(l, value, "f64", from);
}

static IrValueId integer_to_float(Lowering *l, IrValueId value, const PtxType *to,
                                  const PtxType *from) {
  int rounding = ir_take_one_of(l, "rn|rz|rm|rp");
  if (from->bits > to->bits)
    return ir_round(l, COMPUTE(l, OP_cvt_f32_f64, sticky_double(l, value, from)), rounding);
  bool is_exact = from->bits < to->bits;
  if (is_exact || rounding <= ROUND_NEAREST) return convert_integer(l, value, to->name, from);
  if (to->bits == 64) return ir_round(l, convert_integer(l, value, to->name, from), rounding);
  return COMPUTE(l, ir_operation(l, "cvt_directed_f32_%s", from->name), value,
                 ir_constant(l, false, write_pred(rounding == ROUND_UP)),
                 ir_constant(l, false, write_pred(rounding == ROUND_DOWN)));
}

static IrValueId to_whole_number(Lowering *l, IrValueId value, const PtxType *type) {
  static const char *const modes[] = {"rni", "rzi", "rmi", "rpi"};
  for (size_t i = 0; i < COUNT_OF(modes); i++)
    if (ir_take(l, modes[i]))
      return COMPUTE(l, ir_operation(l, "%s_%s", modes[i], type->name), value);
  return value;
}

static IrValueId float_to_integer(Lowering *l, IrValueId value, const PtxType *to,
                                  const PtxType *from) {
  ir_take(l, "sat"); // it always saturates
  if (!ir_take(l, "rzi")) value = to_whole_number(l, value, from);
  int bits = to->bits == 64 ? 64 : 32;
  IrValueId result = COMPUTE(l, ir_operation(l, "cvt_%c%d_%s", to->kind, bits, from->name), value);
  if (to->bits >= 32) return result;
  result = ir_resize(l, clamp(l, result, to->kind == 's', to), false, false);
  if (from->bits == 32) return result;
  // A double's NaN becomes the top bit alone, at every width.
  IrValueId top_bit =
      ir_extend(l, ir_constant(l, false, 1U << (to->bits - 1)), ir_lane_type(l, to));
  return COMPUTE(l, OP_selp_b32, top_bit, result, COMPUTE(l, OP_testp_notanumber_f64, value));
}

static IrValueId float_to_float(Lowering *l, IrValueId value, const PtxType *to,
                                const PtxType *from, bool flushes) {
  if (to == from) return to_whole_number(l, value, from);
  if (to->bits == 64) return COMPUTE(l, OP_cvt_f64_f32, value);
  IrValueId result = COMPUTE(l, flushes ? OP_cvt_f32_f64_ftz : OP_cvt_f32_f64, value);
  return ir_round(l, result, ir_take_one_of(l, "rn|rz|rm|rp"));
}

// Two saturated numbers, the first above the second. Bytes leave room for a third operand on top.
static void convert_and_pack(Lowering *l) {
  const PtxType *to = l->at->types[0];
  unsigned bytes = to->bits == 8;
  ir_expect_form(l, 2 + bytes, 3 + bytes, 3 + bytes);
  if (!ir_take(l, "sat") || to->bits > 16 || !strchr("su", to->kind)) ir_unsupported(l);
  IrValueId parts[2];
  for (unsigned i = 0; i < 2; i++)
    parts[i] = ir_resize(l, clamp(l, ir_operand(l, 1 + i, LANE_s32), true, to), false, false);
  IrValueId packed = COMPUTE(l, bytes ? OP_join_b8 : OP_join_b16, parts[1], parts[0]);
  if (bytes) packed = COMPUTE(l, OP_join_b16, packed, ir_operand(l, 3, LANE_u16));
  ir_write(l, &l->at->operands[0], packed, LANE_u32);
}

// A float that rounds to 16 bits as the operand itself would.
static IrValueId source_of_half(Lowering *l, unsigned index, const PtxType *from, bool flushes) {
  LaneType type = ir_lane_type(l, from);
  IrValueId value = ir_extend(l, ir_operand(l, index, type), type);
  if (from->kind == 'h')
    return to_whole_number(l, ir_widen_half(l, value, from, 0, false), ptx_type("f32", 3));
  bool to_f16 = l->at->types[0]->name[0] == 'f'; // for which a GPU ignores .ftz
  if (type == LANE_f32) return flushes && !to_f16 ? ir_flush(l, value, type) : value;
  if (type == LANE_f64) return COMPUTE(l, OP_f64_to_odd, value);
  // An integer that a float cannot hold is far too large for f16.
  if (from->bits < 32 || (to_f16 && from->bits == 32))
    return convert_integer(l, value, "f32", from);
  if (from->bits == 64) return COMPUTE(l, OP_f64_to_odd, sticky_double(l, value, from));
  IrValueId sixteen = ir_constant(l, false, 16);
  IrValueId upper = COMPUTE(l, from->kind == 's' ? OP_shr_s32 : OP_shr_b32, value, sixteen);
  upper = COMPUTE(l, OP_cvt_f32_s32, upper);
  IrValueId lower = COMPUTE(l, OP_cvt_f32_s32, ir_extend(l, value, LANE_u16));
  return COMPUTE(l, OP_fma_to_odd, upper, ir_constant(l, false, bits_of_f32(0x1p16F)), lower);
}

static IrValueId keep_finite(Lowering *l, IrValueId value, f32 largest) {
  return COMPUTE(l, OP_limit_magnitude, value, ir_constant(l, false, bits_of_f32(largest)));
}

// Of a pair, the upper half is given first.
static void convert_to_halves(Lowering *l, const PtxType *to, const PtxType *from) {
  unsigned count = ir_half_count(l, to);
  ir_expect_form(l, 2, 1 + count, 1 + count);
  int rounding = ir_take_one_of(l, "rn|rz|rm|rp"), limit = ir_take_one_of(l, HALF_LIMITS);
  bool flushes = ir_take(l, "ftz"), stays_finite = ir_take(l, "satfinite");
  IrValueId parts[2] = {0};
  for (unsigned part = 0; part < count; part++) {
    IrValueId value = ir_limit_half(l, source_of_half(l, count - part, from, flushes), limit);
    if (stays_finite) value = keep_finite(l, value, to->name[0] == 'f' ? 0x1.ffcp15F : 0x1.fep127F);
    parts[part] = ir_narrow_half(l, value, to, rounding);
    if (from->kind == 'f' && from->bits == 64)
      parts[part] = COMPUTE(l, ir_operation(l, "keep_nan_%s", to->name), parts[part], value);
  }
  ir_write_halves(l, parts, count);
}

static void convert_to_tf32(Lowering *l) {
  ir_expect_form(l, 2, 2, 2);
  bool stays_finite = ir_take(l, "satfinite");
  int limit = ir_take(l, "relu") ? LIMIT_RELU : NO_LIMIT;
  OperationId operation = ir_match_operation(l, "cvt", l->at->types, 2);
  if (operation == NO_OPERATION) ir_unsupported(l);
  IrValueId value = ir_limit_half(l, ir_operand(l, 1, LANE_f32), limit);
  bool corrects = stays_finite && operation == OP_cvt_rna_tf32_f32;
  if (stays_finite && !corrects) value = keep_finite(l, value, 0x1.ffcp127F);
  value = COMPUTE(l, operation, value);
  ir_write(l, &l->at->operands[0], corrects ? COMPUTE(l, OP_finite_tf32, value) : value, LANE_u32);
}

static bool is_named(const PtxType *type, const char *name) {
  return strcmp(type->name, name) == 0;
}

// From two floats, the upper first, or from a pair of halves.
static void convert_to_8_bit_floats(Lowering *l, const PtxType *to, const PtxType *from) {
  bool of_floats = is_named(from, "f32"), to_e4m3 = is_named(to, "e4m3x2");
  if (!(of_floats || is_named(from, "f16x2")) || !ir_take(l, "rn") || !ir_take(l, "satfinite"))
    ir_unsupported(l);
  ir_expect_form(l, 2, 2 + of_floats, 2 + of_floats);
  int limit = ir_take(l, "relu") ? LIMIT_RELU : NO_LIMIT;
  IrValueId parts[2];
  for (unsigned part = 0; part < 2; part++) {
    IrValueId value = of_floats ? ir_operand(l, 2 - part, LANE_f32)
                                : ir_widen_half(l, ir_operand(l, 1, LANE_u32), from, part, false);
    value = keep_finite(l, ir_limit_half(l, value, limit), to_e4m3 ? 0x1.cp8F : 0x1.cp15F);
    parts[part] = COMPUTE(l, to_e4m3 ? OP_narrow_e4m3 : OP_narrow_e5m2, value);
  }
  ir_write(l, &l->at->operands[0], COMPUTE(l, OP_join_b8, parts[0], parts[1]), LANE_u16);
}

static void convert_from_8_bit_floats(Lowering *l, const PtxType *to, const PtxType *from) {
  if (!is_named(to, "f16x2") || !ir_take(l, "rn")) ir_unsupported(l);
  ir_expect_form(l, 2, 2, 2);
  int limit = ir_take(l, "relu") ? LIMIT_RELU : NO_LIMIT;
  IrValueId pair = ir_operand(l, 1, LANE_u16), parts[2] = {pair, ir_upper_half(l, pair, 16)};
  for (unsigned part = 0; part < 2; part++) {
    IrValueId value =
        COMPUTE(l, is_named(from, "e4m3x2") ? OP_widen_e4m3 : OP_widen_e5m2, parts[part]);
    parts[part] = ir_narrow_half(l, ir_limit_half(l, value, limit), to, ROUND_NEAREST);
  }
  ir_write_halves(l, parts, 2);
}

static bool is_pair_of_8_bit_floats(const PtxType *type) { return type->name[0] == 'e'; }

// To an integer, a float or a double.
static void convert_number(Lowering *l, const PtxType *to, const PtxType *from) {
  ir_expect_form(l, 2, 2, 2);
  LaneType to_type = ir_lane_type(l, to), from_type = ir_lane_type(l, from);
  bool flushes = ir_take(l, "ftz");
  IrValueId value = ir_extend(l, ir_operand(l, 1, from_type), from_type);
  if (from->kind == 'h') {
    value = ir_widen_half(l, value, from, 0, false);
    from = ptx_type("f32", 3);
    from_type = LANE_f32;
  }
  if (flushes && from_type == LANE_f32) value = ir_flush(l, value, from_type);

  if (to->kind != 'f') {
    value = (from->kind == 'f' ? float_to_integer : integer_to_integer)(l, value, to, from);
  } else {
    value = from->kind == 'f' ? float_to_float(l, value, to, from, flushes)
                              : integer_to_float(l, value, to, from);
    if (ir_take(l, "sat")) value = COMPUTE(l, ir_operation(l, "saturate_%s", to->name), value);
  }
  ir_write(l, &l->at->operands[0], value, to_type);
}

void ir_decode_convert(Lowering *l) {
  if (l->at->type_count && ir_take(l, "pack")) {
    convert_and_pack(l);
    return;
  }
  if (l->at->type_count != 2) ir_unsupported(l);
  const PtxType *to = l->at->types[0], *from = l->at->types[1];
  if (is_pair_of_8_bit_floats(to))
    convert_to_8_bit_floats(l, to, from);
  else if (is_pair_of_8_bit_floats(from))
    convert_from_8_bit_floats(l, to, from);
  else if (!strchr("sufh", to->kind) || !strchr("sufh", from->kind) ||
           (from->kind == 'h' && from->bits != 16))
    ir_unsupported(l);
  else if (is_named(to, "tf32"))
    convert_to_tf32(l);
  else if (to->kind == 'h')
    convert_to_halves(l, to, from);
  else
    convert_number(l, to, from);
}

// Shared and local addresses have 32 bits (see exec/wrap.c), but clang works them out in 64. This
// pass does that arithmetic in 32 bits. It then takes half the vectors, and an index such as
// `threadIdx.x - 1` stays beside its neighbours when it goes below zero.
#include "backend-emu/ir/lowering.h"

// The operations whose low half needs only their operands' low halves.
static OperationId narrow_form(const Lowering *l, const IrOp *op) {
  if (op->kind != IR_COMPUTE) return NO_OPERATION;
  const IrValue *amount = ir_value(l, op->in[1]);
  switch (op->operation) {
#define HALVED(stem)                                                                               \
  case OP_##stem##64: return OP_##stem##32
    HALVED(mov_b);
    HALVED(add_b);
    HALVED(sub_b);
    HALVED(neg_s);
    HALVED(mul_lo_b);
    HALVED(mad_lo_b);
    HALVED(and_b);
    HALVED(or_b);
    HALVED(xor_b);
    HALVED(not_b);
    HALVED(selp_b);
#undef HALVED
    case OP_shl_b64: return amount->kind == VALUE_CONSTANT ? OP_shl_b32 : NO_OPERATION;
    case OP_cvt_s64_s32:
    case OP_cvt_u64_u32: return OP_mov_b32;
    case OP_mul_wide_s32:
    case OP_mul_wide_u32: return OP_mul_lo_b32;
    case OP_mad_wide_s32:
    case OP_mad_wide_u32: return OP_mad_lo_b32;
    default: return NO_OPERATION;
  }
}

static bool has_short_index(const IrOp *op) {
  return ir_is_access(op) && op->access.place == PLACE_GENERIC &&
         (op->access.space == PTX_SHARED || op->access.space == PTX_LOCAL);
}

static bool computes_narrowed(const Lowering *l, const IrOp *op) {
  return op->kind == IR_COMPUTE && ir_value(l, op->out[0])->is_narrowed;
}

static bool takes_low_half(const Lowering *l, const IrOp *op, unsigned input) {
  if (op->kind == IR_COMPUTE) return op->operation == OP_cvt_u32_u64 || computes_narrowed(l, op);
  return input == IR_INDEX && has_short_index(op);
}

// Starts from all wide variables, and drops those whose high halves are needed.
static bool find_narrowed(Lowering *l) {
  for (uint32_t i = 0; i < l->ops.count; i++) {
    const IrOp *op = &l->ops.items[i];
    if (op->kind == IR_COMPUTE)
      ir_value(l, op->out[0])->is_narrowed = ir_value(l, op->out[0])->wide;
  }
  for (unsigned round = 0; round < FURTHEST_LOOK_BACK; round++) {
    bool changed = false;
    for (uint32_t i = l->ops.count; i-- > 0;) {
      const IrOp *op = &l->ops.items[i];
      for (unsigned k = 0; k < op->output_count + op->input_count; k++) {
        unsigned input = k - op->output_count;
        IrValue *value = ir_value(l, k < op->output_count ? op->out[k] : op->in[input]);
        if (!value->is_narrowed) continue;
        value->is_narrowed = k < op->output_count ? narrow_form(l, op) != NO_OPERATION
                                                  : takes_low_half(l, op, input);
        changed |= !value->is_narrowed;
      }
    }
    if (!changed) return true;
  }
  return false;
}

static void rewrite(Lowering *l, IrOp op) {
  l->at = op.origin;
  bool narrows = computes_narrowed(l, &op);
  if (narrows) op.operation = narrow_form(l, &op);
  for (unsigned k = 0; narrows && k < op.input_count; k++)
    op.in[k] = ir_resize(l, op.in[k], false, false);
  if (op.kind == IR_COMPUTE && op.operation == OP_cvt_u32_u64 && ir_value(l, op.in[0])->is_narrowed)
    op.operation = OP_mov_b32;
  if (has_short_index(&op) && ir_value(l, op.in[IR_INDEX])->is_narrowed)
    op.access.signed_index = true;
  LIST_ADD(l->zone, l->ops) = op;
}

void ir_narrow_addresses(Lowering *l) {
  if (!find_narrowed(l)) return;
  IrOps ops = l->ops;
  for (uint32_t i = 0; i < ops.count; i++)
    if (computes_narrowed(l, &ops.items[i])) ir_value(l, ops.items[i].out[0])->wide = false;
  l->ops = (IrOps){0};
  for (uint32_t i = 0; i < ops.count; i++) rewrite(l, ops.items[i]);
}

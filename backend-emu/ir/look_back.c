// Lets a decoder see what made an operand, so that it can choose cheaper operations. Under an
// observer it sees no further than the current instruction, so every register keeps its part.
#include "backend-emu/ir/lowering.h"

// The operation before this one, if that is near and in the same segment.
static const IrOp *previous(const Lowering *l, const IrOp *op) {
  if (op == l->ops.items || l->ops.items + l->ops.count - op == FURTHEST_LOOK_BACK) return NULL;
  op--;
  return op->kind >= IR_LABEL || (op->kind == IR_OBSERVE && l->watch.instructions) ? NULL : op;
}

static const IrOp *last_writer(const Lowering *l, IrValueId id, const IrOp *end) {
  const IrOp *op = previous(l, end);
  while (op && !ir_writes(op, id)) op = previous(l, op);
  return op;
}

// Follows moves back, and leaves in `*id` the value that they copy.
static const IrOp *origin_of(const Lowering *l, IrValueId *id) {
  const IrOp *op = l->ops.items + l->ops.count;
  while (ir_value(l, *id)->kind == VALUE_VARIABLE && (op = last_writer(l, *id, op))) {
    if (!ir_is_move(op)) return op;
    *id = op->in[0];
  }
  return NULL;
}

const IrOp *ir_source_of(const Lowering *l, IrValueId id) {
  const IrOp *source = origin_of(l, &id);
  if (!source || source->kind != IR_COMPUTE) return NULL;
  for (const IrOp *later = source; later < l->ops.items + l->ops.count; later++)
    for (unsigned k = 0; k < source->input_count; k++)
      if (ir_writes(later, source->in[k])) return NULL;
  return source;
}

// A decoder's result is never written again, since a move takes it to its register.
IrValueId ir_compute_once(Lowering *l, OperationId operation, IrValueId input) {
  for (const IrOp *op = l->ops.items + l->ops.count;
       (op = previous(l, op)) && !ir_writes(op, input);)
    if (op->kind == IR_COMPUTE && op->operation == operation && op->in[0] == input)
      return op->out[0];
  return COMPUTE(l, operation, input);
}

bool ir_is_known(const Lowering *l, IrValueId id, uint64_t *bits) {
  origin_of(l, &id);
  *bits = ir_value(l, id)->bits;
  return ir_value(l, id)->kind == VALUE_CONSTANT;
}

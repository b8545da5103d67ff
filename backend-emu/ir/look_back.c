// Lets a decoder see what made an operand, so that it can choose cheaper operations. Under an
// observer it sees no further than the current instruction, so every register keeps its part.
#include "backend-emu/ir/lowering.h"

static bool writes(const IrOp *op, IrValueId id) {
  for (unsigned k = 0; k < op->output_count; k++)
    if (op->out[k] == id) return true;
  return false;
}

// The last operation before `end` that writes a value, if it is near and in the same segment.
static const IrOp *last_writer(const Lowering *l, IrValueId id, const IrOp *end) {
  const IrOp *emitted = l->ops.items + l->ops.count;
  for (const IrOp *op = end; op-- > l->ops.items && emitted - op < FURTHEST_LOOK_BACK;) {
    if (op->kind >= IR_LABEL || (op->kind == IR_OBSERVE && l->watch.instructions)) break;
    if (writes(op, id)) return op;
  }
  return NULL;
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
      if (writes(later, source->in[k])) return NULL;
  return source;
}

bool ir_is_known(const Lowering *l, IrValueId id, uint64_t *bits) {
  origin_of(l, &id);
  *bits = ir_value(l, id)->bits;
  return ir_value(l, id)->kind == VALUE_CONSTANT;
}

// Fewer operations for the same results. PTX is already optimised, so this only takes out what the
// interpreter would pay for and a GPU would not: moves, whatever is the same for a whole launch,
// and the arithmetic of addresses.
#include "backend-emu/ir/lowering.h"

enum { LARGEST_SCALE = 1 << 20, DEEPEST_DERIVED = 12 };

// A walk forward through the function.
typedef struct {
  Lowering *l;
  uint32_t segment; // the position of the latest label
} Walk;

static bool is_constant(const Lowering *l, IrValueId id) {
  return ir_value(l, id)->kind == VALUE_CONSTANT;
}

static void become_move(const Lowering *l, IrOp *op, IrValueId to, IrValueId from) {
  const PtxInstruction *origin = op->origin;
  *op = ir_move_op(l, to, from);
  op->origin = origin;
}

// The operation that made a value, if it is known and its inputs still hold what they held then.
static const IrOp *definition_of(const Walk *walk, IrValueId id) {
  const IrValue *value = ir_value(walk->l, id);
  bool nearby = value->defined_at > walk->segment;
  if (value->kind != VALUE_VARIABLE || !value->defined_at || !(value->stable || nearby))
    return NULL;
  const IrOp *op = &walk->l->ops.items[value->defined_at];
  for (unsigned k = 0; k < op->input_count; k++) {
    const IrValue *input = ir_value(walk->l, op->in[k]);
    if (input->kind != VALUE_VARIABLE || (input->stable && value->stable)) continue;
    if (!nearby || input->defined_at >= value->defined_at) return NULL;
  }
  return op;
}

static const IrOp *computed_by(const Walk *walk, IrValueId id, OperationId operation) {
  const IrOp *op = definition_of(walk, id);
  return op && op->kind == IR_COMPUTE && op->operation == operation ? op : NULL;
}

// The result as a value that all threads share, or none. Floats wait for the launch, because the
// program's thread, on which this runs, may round in any way.
static IrValueId derive(Lowering *l, OperationId operation, const IrValueId inputs[MAX_ARITY]) {
  const Operation *entry = &isa_operations[operation];
  IrValue derived = {.kind = VALUE_DERIVED, .wide = lane_is_wide(entry->result), .bits = operation};
  bool known = !lane_is_float(entry->result);
  u64 operands[MAX_ARITY] = {0};
  for (unsigned k = 0; k < entry->arity; k++) {
    const IrValue *input = ir_value(l, inputs[k]);
    if (input->kind == VALUE_VARIABLE || input->depth == DEEPEST_DERIVED) return 0;
    if (input->depth >= derived.depth) derived.depth = input->depth + 1;
    known &= input->kind == VALUE_CONSTANT && !lane_is_float(entry->operands[k]);
    operands[k] = input->bits;
    derived.inputs[k] = inputs[k];
  }
  if (known) return ir_constant(l, derived.wide, entry->evaluate(operands));
  IrValueId id = ir_new_value(l, derived.wide);
  *ir_value(l, id) = derived;
  return id;
}

static void fold_computation(const Walk *walk, IrOp *op) {
  if (ir_is_move(op) || op->rounding) return;
  // Flushing twice changes nothing, and every operation of a fast-math kernel asks for it.
  bool flushed = op->operation == OP_flush_f32 && computed_by(walk, op->in[0], OP_flush_f32);
  // A load leaves zeros above a small element.
  const IrOp *source = definition_of(walk, op->in[0]);
  unsigned kept = op->operation == OP_cvt_u32_u16 ? 2 : op->operation == OP_cvt_u32_u8;
  bool extended = source && source->kind == IR_LOAD && source->access.size <= kept;
  IrValueId result = flushed || extended ? op->in[0] : derive(walk->l, op->operation, op->in);
  if (result) become_move(walk->l, op, op->out[0], result);
}

// Moves a term that all threads share out of the index.
static bool fold_term(Lowering *l, IrOp *op, IrValueId term) {
  if (is_constant(l, term)) {
    op->access.offset += ir_value(l, term)->bits * op->access.scale;
    return true;
  }
  if (op->access.scale != 1 || !is_constant(l, op->in[IR_BASE])) {
    IrValueId inputs[MAX_ARITY] = {term, ir_constant(l, true, op->access.scale), op->in[IR_BASE]};
    term = derive(l, OP_mad_lo_b64, inputs);
  }
  if (!term || ir_value(l, term)->kind == VALUE_VARIABLE) return false;
  op->in[IR_BASE] = term;
  return true;
}

static bool fold_factor(IrOp *op, uint64_t factor) {
  if (!factor || factor > LARGEST_SCALE / op->access.scale) return false;
  op->access.scale *= (uint32_t)factor;
  return true;
}

// Takes one step of the index's computation into the access itself. Returns the simpler index.
static IrValueId fold_step(Lowering *l, IrOp *op, const IrOp *step) {
  const IrValue *second = ir_value(l, step->in[1]);
  uint64_t factor = second->kind == VALUE_CONSTANT ? second->bits : 0;
  switch (step->operation) {
    case OP_add_b64:
      if (fold_term(l, op, step->in[1])) return step->in[0];
      return fold_term(l, op, step->in[0]) ? step->in[1] : 0;
    case OP_shl_b64: factor = factor && factor < 32 ? 1ULL << factor : 0; break;
    case OP_cvt_s64_s32:
    case OP_cvt_u64_u32: factor = 1; break;
    case OP_mul_lo_b64:
    case OP_mul_wide_s32:
    case OP_mul_wide_u32: break;
    default: return 0;
  }
  if (!fold_factor(op, factor)) return 0;
  // Where addresses wrap, the sign makes no difference, and `i - 1` is then in bounds as it stands.
  op->access.signed_index = step->operation == OP_cvt_s64_s32 ||
                            step->operation == OP_mul_wide_s32 ||
                            ir_has_short_addresses(op->access.space);
  return step->in[0];
}

static void fold_frame_access(const Lowering *l, IrOp *op) {
  IrAccess *access = &op->access;
  uint64_t offset = access->offset - LOCAL_WINDOW, size = (uint64_t)access->size * access->count;
  if (op->kind == IR_ATOMIC || access->scale != 1 || !is_constant(l, op->in[IR_BASE]) ||
      offset >= l->function->visible_bytes || offset + size > l->function->visible_bytes ||
      offset % size)
    return;
  access->place = PLACE_FRAME;
  access->offset = offset;
  access->polls = access->indivisible = false;
  op->in[IR_INDEX] = op->in[IR_BASE] = 0;
}

static void fold_address(const Walk *walk, IrOp *op) {
  for (int steps = 0; steps < FURTHEST_LOOK_BACK && ir_value(walk->l, op->in[IR_INDEX])->wide;
       steps++) {
    const IrOp *step = definition_of(walk, op->in[IR_INDEX]);
    if (step && step->kind == IR_FRAME_ADDRESS) fold_frame_access(walk->l, op);
    IrValueId index = step && step->kind == IR_COMPUTE ? fold_step(walk->l, op, step) : 0;
    if (!index) return;
    op->in[IR_INDEX] = index;
  }
}

static void propagate(Lowering *l) {
  ir_analyse(l);
  Walk walk = {l, 0};
  for (uint32_t i = 0; i < l->ops.count; i++) {
    IrOp *op = &l->ops.items[i];
    if (op->kind == IR_LABEL) walk.segment = i;
    for (unsigned k = 0; k < op->input_count; k++) {
      const IrOp *source = op->in[k] ? definition_of(&walk, op->in[k]) : NULL;
      if (source && ir_is_move(source)) op->in[k] = source->in[0];
    }
    if (op->kind == IR_COMPUTE) fold_computation(&walk, op);
    if (ir_is_access(op) && op->access.place == PLACE_GENERIC) fold_address(&walk, op);
    for (unsigned k = 0; k < op->output_count; k++) ir_value(l, op->out[k])->defined_at = i;
  }
}

// Which of an operation's results is `from`, if that may go straight to `to`; or else PTX_NONE.
// Tiles are not made lane by lane, so the only operand that one may overwrite is its own sum.
static uint32_t output_to_redirect(const IrOp *op, IrValueId from, IrValueId to) {
  if (op->kind != IR_MATRIX && op->kind != IR_LOAD_TILES)
    return op->output_count == 1 && op->out[0] == from ? 0 : PTX_NONE;
  uint32_t output = PTX_NONE;
  for (unsigned k = 0; k < op->output_count; k++) {
    if (op->out[k] == to) return PTX_NONE;
    if (op->out[k] == from) output = k;
  }
  bool has_own_sum = op->kind == IR_MATRIX && op->matrix.c_is_halves == op->matrix.d_is_halves;
  for (unsigned k = 0; k < op->input_count; k++)
    if (op->in[k] == to && !(has_own_sum && k == MATRIX_C + output)) return PTX_NONE;
  return output;
}

// Turns `t = f(); ...; i = t` into `i = f(); ...; t = i`, after which t is seldom needed. Loops
// update their variables that way.
static void coalesce_move(Lowering *l, uint32_t position, uint32_t straight_from) {
  IrOp *ops = l->ops.items;
  IrValueId to = ops[position].out[0], from = ops[position].in[0];
  uint32_t made_at = ir_value(l, from)->defined_at;
  if (to == from || ir_value(l, to)->stable || made_at <= straight_from ||
      position - made_at > FURTHEST_LOOK_BACK || ir_value(l, to)->touched_at > made_at)
    return;
  uint32_t output = output_to_redirect(&ops[made_at], from, to);
  if (output == PTX_NONE) return;
  ops[made_at].out[output] = to;
  for (uint32_t i = made_at + 1; i < position; i++)
    for (unsigned k = 0; k < ops[i].input_count; k++)
      if (ops[i].in[k] == from) ops[i].in[k] = to;
  ir_value(l, to)->defined_at = 0;
  become_move(l, &ops[position], from, to);
}

static void coalesce(Lowering *l) {
  ir_analyse(l);
  uint32_t straight_from = 0;
  for (uint32_t i = 0; i < l->ops.count; i++) {
    const IrOp *op = &l->ops.items[i];
    if (op->kind >= IR_LABEL) straight_from = i;
    if (ir_is_move(op)) coalesce_move(l, i, straight_from);
    for (unsigned k = 0; k < op->input_count; k++) ir_value(l, op->in[k])->touched_at = i;
    for (unsigned k = 0; k < op->output_count; k++)
      ir_value(l, op->out[k])->touched_at = ir_value(l, op->out[k])->defined_at = i;
  }
}

// Loads stay even when nothing uses them, since they may fault.
static void remove_unused(Lowering *l) {
  ir_analyse(l);
  for (uint32_t i = l->ops.count; i-- > 0;) {
    IrOp *op = &l->ops.items[i];
    bool unused = op->output_count && !ir_value(l, op->out[0])->uses;
    if (op->kind == IR_ATOMIC && unused && op->output_count == 1) op->access.polls = false;
    if (op->kind == IR_COLLECTIVE && !ir_value(l, op->out[1])->uses) op->out[1] = 0;
    bool pure = op->kind == IR_COMPUTE || op->kind == IR_SPECIAL || op->kind == IR_FRAME_ADDRESS;
    if (!pure || !(unused || (ir_is_move(op) && op->in[0] == op->out[0]))) continue;
    for (unsigned k = 0; k < op->input_count; k++) ir_value(l, op->in[k])->uses--;
    op->kind = IR_NOTHING;
  }
  ir_tidy(l);
}

// For each operation, the start of the outermost loop that holds it, or its own position.
static uint32_t *find_loop_starts(Lowering *l) {
  const uint32_t *labels = ir_label_positions(l);
  uint32_t *starts = ZONE_NEW(l->zone, uint32_t, l->ops.count);
  for (uint32_t i = l->ops.count, start = i; i-- > 0;) {
    const IrOp *op = &l->ops.items[i];
    if (op->kind == IR_BRANCH) start = smaller(start, labels[op->label]);
    starts[i] = start = smaller(start, i);
  }
  for (uint32_t i = 1; i < l->ops.count; i++) starts[i] = starts[starts[i]];
  return starts;
}

// Compilers often use the register of `threadIdx.x` as the counter of a later loop. Until that
// loop it is read under another name, of which more can be known.
static void split_thread_indices(Lowering *l) {
  ir_analyse(l);
  const uint32_t *loop_starts = find_loop_starts(l);
  IrOps ops = l->ops;
  // From here `touched_at` is where a second definition can first be seen, and `defined_at` the
  // name.
  for (uint32_t i = 0; i < ops.count; i++) {
    for (unsigned k = 0; k < ops.items[i].output_count; k++) {
      IrValue *value = ir_value(l, ops.items[i].out[k]);
      if (i > value->first && !value->touched_at) value->touched_at = loop_starts[i] + 1;
    }
  }
  l->ops = (IrOps){0};
  for (uint32_t i = 0; i < ops.count; i++) {
    IrOp op = ops.items[i];
    for (unsigned k = 0; k < op.input_count; k++) {
      const IrValue *value = ir_value(l, op.in[k]);
      if (value->defined_at && i + 1 < value->touched_at) op.in[k] = value->defined_at;
    }
    IrValueId variable = op.out[0];
    bool splits = op.kind == IR_SPECIAL && ir_value(l, variable)->first == i &&
                  i + 1 < ir_value(l, variable)->touched_at;
    if (splits) op.out[0] = ir_new_value(l, ir_value(l, variable)->wide);
    LIST_ADD(l->zone, l->ops) = op;
    if (!splits) continue;
    ir_value(l, variable)->defined_at = op.out[0];
    l->at = op.origin;
    ir_assign(l, variable, op.out[0]);
  }
}

// Lanes that branch to the kernel's end need not wait there, and the rest then stay converged.
static void exit_early(Lowering *l) {
  IrOp *ops = l->ops.items;
  uint32_t *after_label = ZONE_NEW(l->zone, uint32_t, l->label_count);
  for (uint32_t i = l->ops.count, next = 0; i-- > 0;) {
    if (ops[i].kind == IR_LABEL)
      after_label[ops[i].label] = next;
    else
      next = i;
  }
  for (uint32_t i = l->ops.count; i-- > 0;) {
    if (ops[i].kind != IR_BRANCH) continue;
    const IrOp *target = &ops[after_label[ops[i].label]];
    if (target->kind == IR_EXIT && !target->input_count) ops[i].kind = IR_EXIT;
  }
  ir_tidy(l);
}

void ir_optimise(Lowering *l) {
  exit_early(l);
  propagate(l);
  remove_unused(l);
  ir_narrow_addresses(l);
  coalesce(l);
  split_thread_indices(l);
  propagate(l);
  remove_unused(l);
  ir_avoid_rounding_modes(l);
}

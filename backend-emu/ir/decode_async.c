// Asynchronous copies, and the barriers in shared memory that can wait for them. See ordering.h.
#include "backend-emu/ir/lowering.h"

static IrOp sized_access(Lowering *l, IrKind kind, unsigned operand, PtxSpace space, unsigned size,
                         unsigned count) {
  IrOp op = ir_access(l, kind, operand, space);
  op.access.size = (uint8_t)size;
  op.access.count = (uint8_t)count;
  return op;
}

// An operation, as yet of no kind, on the barrier at an operand's address.
static IrOp on_mbarrier(Lowering *l, unsigned operand, IrOrder default_order) {
  IrOp op = sized_access(l, IR_NOTHING, operand, ir_take_space(l), sizeof(u64), 1);
  op.ordering = ir_take_ordering(l, (IrOrdering){.order = default_order,
                                                 .scope = default_order ? SCOPE_BLOCK : SCOPE_NONE,
                                                 .role = ROLE_MBARRIER});
  return op;
}

static void emit_on_mbarrier(Lowering *l, IrOp op, IrKind kind, IrProxy proxy) {
  op.kind = kind;
  op.ordering = (IrOrdering){.proxy = proxy, .role = ROLE_MBARRIER};
  LIST_ADD(l->zone, l->ops) = op;
}

// Returns the barrier's state from before, unless it is a store. A barrier keeps only the parity of
// its phase, so every use first looks whether the phase has ended.
static IrValueId emit_mbarrier_access(Lowering *l, IrOp op, IrKind kind, IrValueId data) {
  emit_on_mbarrier(l, op, IR_ASYNC_POLL, PROXY_GENERIC);
  op.kind = kind;
  op.access.polls = kind != IR_STORE;
  if (data) op.in[op.input_count++] = data;
  if (kind != IR_STORE) op.out[op.output_count++] = ir_new_value(l, true);
  LIST_ADD(l->zone, l->ops) = op;
  return op.out[0];
}

// Changes the bytes that the barrier's phase waits for, by the number in an operand.
static void count_bytes(Lowering *l, IrOp op, OperationId operation, unsigned operand) {
  op.operation = operation;
  emit_mbarrier_access(l, op, IR_ATOMIC, ir_operand(l, operand, LANE_u64));
  l->ops.items[l->ops.count - 1].access.polls = false;
}

// With .expect_tx the third operand counts bytes, and there is one arrival.
static IrValueId arrive(Lowering *l, OperationId operation) {
  bool expects = ir_take(l, "expect_tx");
  if (expects) ir_expect_form(l, 1, 3, 3);
  IrValueId count =
      l->at->operand_count > 2 && !expects ? ir_operand(l, 2, LANE_u64) : ir_constant(l, true, 1);
  IrOp op = on_mbarrier(l, 1, ORDER_RELEASE);
  if (expects) count_bytes(l, op, OP_mbarrier_expect_tx, 2);
  op.operation = operation;
  return emit_mbarrier_access(l, op, IR_ATOMIC, count);
}

// The awaited phase is over once the barrier's current phase has the other parity.
static IrValueId phase_is_over(Lowering *l) {
  IrValueId awaited = ir_take(l, "parity")
                          ? ir_operand(l, 2, LANE_u32)
                          : COMPUTE(l, OP_mbarrier_phase, ir_operand(l, 2, LANE_u64));
  IrValueId state = emit_mbarrier_access(l, on_mbarrier(l, 1, ORDER_ACQUIRE), IR_LOAD, 0);
  return COMPUTE(l, OP_setp_ne_b32, COMPUTE(l, OP_mbarrier_phase, state), awaited);
}

// These barriers are words of shared memory, which threads update and poll.
void ir_decode_memory_barrier(Lowering *l) {
  enum { INIT, INVALIDATE, PENDING, ARRIVE, DROP, EXPECT, COMPLETE, TEST, TRY };
  static const unsigned fewest[] = {2, 1, 2, 2, 2, 2, 2, 3, 3}; // TRY may be given a time limit
  int mode = ir_require_one_of(
      l, "init|inval|pending_count|arrive|arrive_drop|expect_tx|complete_tx|test_wait|try_wait");
  bool arrives = mode == ARRIVE || mode == DROP;
  ir_expect_form(l, 1, fewest[mode], fewest[mode] + (arrives || mode == TRY));
  const PtxOperand *result = &l->at->operands[0];
  if (arrives) {
    ir_take(l, "noComplete");
    OperationId operation = mode == DROP ? OP_mbarrier_arrive_drop : OP_mbarrier_arrive;
    ir_write(l, result, arrive(l, operation), LANE_u64);
  } else if (mode >= TEST) {
    ir_write(l, result, phase_is_over(l), LANE_pred);
  } else if (mode >= EXPECT) {
    count_bytes(l, on_mbarrier(l, 0, ORDER_RELAXED),
                mode == EXPECT ? OP_mbarrier_expect_tx : OP_mbarrier_complete_tx, 1);
  } else if (mode == PENDING) {
    ir_write(l, result, COMPUTE(l, OP_mbarrier_pending_count, ir_operand(l, 1, LANE_u64)),
             LANE_u32);
  } else {
    IrValueId count = mode == INIT ? ir_operand(l, 1, LANE_u32) : ir_constant(l, false, 0);
    IrValueId state = COMPUTE(l, OP_mbarrier_init, count);
    emit_mbarrier_access(l, on_mbarrier(l, 0, ORDER_WEAK), IR_STORE, state);
  }
}

// The plain form raises the count that its later arrival lowers, so it only holds the phase open.
// With .noinc it is one of the arrivals that the barrier expects as well.
static void arrive_after_copies(Lowering *l) {
  ir_require_one_of(l, "arrive");
  ir_expect_form(l, 1, 1, 1);
  IrOp op = on_mbarrier(l, 0, ORDER_RELAXED);
  emit_on_mbarrier(l, op, IR_ASYNC_TRACK, PROXY_GENERIC);
  if (!ir_take(l, "noinc")) return;
  op.operation = OP_mbarrier_arrive;
  emit_mbarrier_access(l, op, IR_ATOMIC, ir_constant(l, true, 1));
}

// Copies elements at an offset from both addresses of a cp.async; without a source, they are zero.
static void emit_copy(Lowering *l, bool has_source, unsigned offset, unsigned size,
                      unsigned count) {
  IrOp load = sized_access(l, IR_LOAD, 1, PTX_GLOBAL, size, count);
  IrOp store = sized_access(l, IR_STORE, 0, PTX_SHARED, size, count);
  load.ordering.role = store.ordering.role = ROLE_ASYNC_COPY;
  load.access.offset += offset;
  store.access.offset += offset;
  while (load.output_count < count)
    store.in[store.input_count++] = load.out[load.output_count++] =
        has_source ? ir_new_value(l, false) : ir_constant(l, false, 0);
  if (has_source) LIST_ADD(l->zone, l->ops) = load;
  LIST_ADD(l->zone, l->ops) = store;
}

// The fourth operand is the source's length, or a predicate that makes it zero.
static IrValueId source_length(Lowering *l, unsigned bytes) {
  const PtxOperand *operand = &l->at->operands[3];
  IrValueId value = ir_read(l, operand, LANE_u32);
  if (operand->kind != PTX_REGISTER ||
      l->function->source->registers.items[operand->index].type->kind != 'p')
    return value;
  return COMPUTE(l, OP_selp_b32, ir_constant(l, false, 0), ir_constant(l, false, bytes), value);
}

// Nothing past the source's end may be read, so a short one is copied byte by byte over zeros.
static void emit_padded_copy(Lowering *l, unsigned bytes, IrValueId length) {
  uint32_t whole = l->label_count++, done = l->label_count++;
  ir_emit_branch(l, COMPUTE(l, OP_setp_ge_u32, length, ir_constant(l, false, bytes)), false, whole);
  emit_copy(l, false, 0, 4, bytes / 4);
  for (unsigned i = 0; i + 1 < bytes; i++) {
    ir_emit_branch(l, COMPUTE(l, OP_setp_le_u32, length, ir_constant(l, false, i)), false, done);
    emit_copy(l, true, i, 1, 1);
  }
  ir_emit_branch(l, 0, false, done);
  ir_emit_label(l, whole);
  emit_copy(l, true, 0, 4, bytes / 4);
  ir_emit_label(l, done);
}

// Emits a copy as one operation, unless a tool must see its loads and stores.
static bool emit_whole_copy(Lowering *l, unsigned size, IrValueId length, IrProxy proxy) {
  if (l->watch.under_tool) return false;
  IrOp load = ir_access(l, IR_LOAD, 1, PTX_GLOBAL), store = ir_access(l, IR_STORE, 0, PTX_SHARED);
  if (load.access.space != PTX_GLOBAL || store.access.space != PTX_SHARED) return false;
  IrOp op = {.kind = IR_ASYNC_COPY,
             .input_count = COPY_INPUTS,
             .ordering = {.proxy = proxy, .role = ROLE_ASYNC_COPY},
             .copy = {load.access.offset, (uint32_t)store.access.offset, (uint8_t)size},
             .origin = l->at};
  op.in[COPY_TO] = ir_resize(l, store.in[IR_INDEX], false, false);
  op.in[COPY_FROM] = ir_resize(l, load.in[IR_INDEX], true, false);
  op.in[COPY_LENGTH] = length;
  LIST_ADD(l->zone, l->ops) = op;
  return true;
}

static void issue_copy(Lowering *l) {
  ir_require_one_of(l, "shared|shared::cta");
  ir_require_one_of(l, "global");
  unsigned fewest = 3 + ir_take_cache_advice(l).operands;
  ir_expect_form(l, 0, fewest, fewest + 1);
  const PtxOperand *operands = l->at->operands;
  int64_t bytes = operands[2].kind == PTX_INTEGER ? operands[2].value : 0;
  if (bytes != 4 && bytes != 8 && bytes != 16) ir_fail(l, "cp.async copies 4, 8 or 16 bytes");
  unsigned size = (unsigned)bytes;
  bool is_whole = l->at->operand_count == fewest ||
                  (operands[3].kind == PTX_INTEGER && operands[3].value == bytes);
  IrValueId length = is_whole ? ir_constant(l, false, size) : source_length(l, size);
  if (emit_whole_copy(l, size, length, PROXY_GENERIC)) return;
  if (is_whole)
    emit_copy(l, true, 0, 4, size / 4);
  else
    emit_padded_copy(l, size, length);
}

// One unit of a bulk copy, at an offset from the address in an operand.
static IrOp bulk_access(Lowering *l, IrKind kind, unsigned operand, PtxSpace space,
                        IrValueId offset) {
  IrOp op = sized_access(l, kind, operand, space, sizeof(u32), BULK_COPY_UNIT / sizeof(u32));
  op.ordering = (IrOrdering){.proxy = PROXY_ASYNC, .role = ROLE_ASYNC_COPY};
  bool wide = ir_value(l, op.in[IR_INDEX])->wide;
  offset = ir_resize(l, offset, wide, false);
  op.in[IR_INDEX] = COMPUTE(l, wide ? OP_add_b64 : OP_add_b32, op.in[IR_INDEX], offset);
  return op;
}

static void emit_bulk_loop(Lowering *l, IrValueId bytes) {
  uint32_t again = l->label_count++, done = l->label_count++;
  IrValueId offset = ir_new_value(l, false), zero = ir_constant(l, false, 0);
  ir_assign(l, offset, zero);
  ir_emit_branch(l, COMPUTE(l, OP_setp_eq_b32, bytes, zero), false, done);
  ir_emit_label(l, again);
  IrOp load = bulk_access(l, IR_LOAD, 1, PTX_GLOBAL, offset);
  IrOp store = bulk_access(l, IR_STORE, 0, PTX_SHARED, offset);
  while (load.output_count < load.access.count)
    store.in[store.input_count++] = load.out[load.output_count++] = ir_new_value(l, false);
  LIST_ADD(l->zone, l->ops) = load;
  LIST_ADD(l->zone, l->ops) = store;
  ir_assign(l, offset, COMPUTE(l, OP_add_b32, offset, ir_constant(l, false, BULK_COPY_UNIT)));
  ir_emit_branch(l, COMPUTE(l, OP_setp_lt_u32, offset, bytes), false, again);
  ir_emit_label(l, done);
}

// Only the plain copy from global memory, to the block's own shared memory.
static void issue_bulk_copy(Lowering *l) {
  if (ir_take(l, "tensor|multicast::cluster")) ir_unsupported(l);
  ir_require_one_of(l, "mbarrier::complete_tx::bytes");
  ir_require_one_of(l, "shared::cluster|shared::cta");
  ir_require_one_of(l, "global");
  unsigned operands = 4 + ir_take_cache_advice(l).operands;
  ir_expect_form(l, 0, operands, operands);
  IrValueId bytes = ir_operand(l, 2, LANE_u32);
  ir_emit_service(l, SERVICE_CHECK_BULK_SIZE, &bytes, 1, 0);
  if (!emit_whole_copy(l, 0, bytes, PROXY_ASYNC)) emit_bulk_loop(l, bytes);
  IrOp barrier = sized_access(l, IR_ATOMIC, 3, PTX_SHARED, sizeof(u64), 1);
  barrier.ordering = (IrOrdering){ORDER_RELEASE, SCOPE_CLUSTER, PROXY_GENERIC, ROLE_MBARRIER};
  emit_on_mbarrier(l, barrier, IR_ASYNC_TRACK, PROXY_ASYNC);
  count_bytes(l, barrier, OP_mbarrier_complete_tx, 2);
}

static uint32_t pending_groups(Lowering *l) {
  ir_expect_form(l, 0, 1, 1);
  if (l->at->operands[0].kind != PTX_INTEGER)
    ir_fail(l, "'%s' needs a constant number of groups", l->at->spelling);
  return (uint32_t)l->at->operands[0].value;
}

void ir_decode_copy_async(Lowering *l) {
  enum { ISSUE = -1, BULK, COMMIT, WAIT, WAIT_ALL, MBARRIER };
  ir_require_one_of(l, "async");
  int form = ir_take_one_of(l, "bulk|commit_group|wait_group|wait_all|mbarrier");
  uint32_t pending = form == WAIT ? pending_groups(l) : 0;
  if (form == ISSUE) issue_copy(l);
  if (form == BULK) issue_bulk_copy(l);
  if (form == MBARRIER) arrive_after_copies(l);
  if (form == COMMIT || form == WAIT_ALL) ir_emit(l, IR_ASYNC_COMMIT);
  if (form == WAIT || form == WAIT_ALL) ir_emit(l, IR_ASYNC_WAIT)->pending_groups = pending;
}

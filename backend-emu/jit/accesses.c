// How each load and store is compiled, and how its bounds are checked.
#include "backend-emu/jit/plan.h"

enum {
  WIDEST_CHECK = 1 << 16,   // bytes; further apart, two offsets are likely to be two objects
  WIDEST_PATTERN = 1 << 28, // bytes; further apart, some lanes have wrapped round
};

static bool is_in_window(const IrOp *op, uint64_t window) {
  return op->access.offset - window + WINDOW_SIZE / 2 < WINDOW_SIZE;
}

bool is_local_access(const Plan *plan, const IrOp *op) {
  return op->access.place != PLACE_GENERIC || index_shape(plan, op).local ||
         is_in_window(op, LOCAL_WINDOW);
}

static bool is_plain(const IrOp *op) {
  return !op->access.polls && !op->access.indivisible && !ir_issues_copy(op);
}

bool loads_one_value(const Plan *plan, const IrOp *op) {
  return is_plain(op) && is_uniform(index_shape(plan, op)) && !is_local_access(plan, op);
}

// Whether a check of the base can vouch for all lanes. Where some lanes wait, a factor in shared
// memory is mostly a tree's stride, which changes at each step and sends the idle lanes far away.
static bool has_affine_addresses(const Plan *plan, uint32_t position) {
  const IrOp *op = op_at(plan, position);
  VectorShape shape = index_shape(plan, op);
  if (is_local_access(plan, op)) return false;
  if (shape.kind == SHAPE_FLIPPED)
    return bytes_of(&op->access) == sizeof(u32) &&
           table_at(shape.table, 1) * op->access.scale == sizeof(u32);
  if (shape.kind != SHAPE_AFFINE) return false;
  int64_t widest = WIDEST_PATTERN / op->access.scale;
  const ThreadTable *pattern = shape.table->pattern;
  bool is_aligned =
      pattern->zeros + first_lane(op->access.scale) >= first_lane(bytes_of(&op->access));
  if (!is_aligned || !table_within(pattern, -widest, widest)) return false;
  if (!shape.scaled) return true;
  return table_within(shape.scaled, -widest, widest) &&
         !(is_in_window(op, SHARED_WINDOW) && scaled_at(shape, 1) && plan->ops[position].may_wait);
}

static CheckKind check_kind_of(const Plan *plan, uint32_t position) {
  const IrOp *op = op_at(plan, position);
  if (is_local_access(plan, op)) return CHECK_STACK;
  return has_affine_addresses(plan, position) ? CHECK_AFFINE : CHECK_VARYING;
}

Strategy strategy_of_access(const Plan *plan, uint32_t position) {
  const IrOp *op = op_at(plan, position);
  Strategy in_fusion = op->kind == IR_STORE ? AS_STORE : AS_VECTOR;
  if (!is_plain(op)) return AS_STEPS;
  if (is_uniform(index_shape(plan, op)))
    return is_local_access(plan, op) ? AS_VECTOR : op->kind == IR_STORE ? AS_STORE : AS_SCALAR;
  if (plan->ops[position].advice.is_distrusted) return AS_STEPS;
  // Only the interpreter can find out that a generic address is in the stack.
  bool is_generic = op->access.space == PTX_GENERIC;
  switch (check_kind_of(plan, position)) {
    case CHECK_STACK: return op->access.space == PTX_LOCAL ? in_fusion : AS_STEPS;
    case CHECK_VARYING: return is_generic && plan->points_to_stack ? AS_STEPS : in_fusion;
    default: return in_fusion;
  }
}

bool has_check(const Plan *plan, uint32_t position) {
  const IrOp *op = op_at(plan, position);
  return (op->kind == IR_LOAD || op->kind == IR_STORE) && plan->ops[position].strategy < AS_STEPS &&
         !(is_local_access(plan, op) && is_uniform(index_shape(plan, op)));
}

bool is_gather_or_scatter(const Plan *plan, uint32_t position) {
  return has_check(plan, position) && check_kind_of(plan, position) != CHECK_AFFINE;
}

// In the stack only whole words lie evenly apart.
static bool differ_only_in_offset(const IrOp *a, const IrOp *b) {
  uint64_t distance = a->access.offset - b->access.offset;
  unsigned bytes = bytes_of(&a->access);
  return a->in[IR_INDEX] == b->in[IR_INDEX] && a->in[IR_BASE] == b->in[IR_BASE] &&
         a->access.scale == b->access.scale && a->access.signed_index == b->access.signed_index &&
         a->access.size == b->access.size && a->access.count == b->access.count &&
         distance % bytes == 0 && distance + WIDEST_CHECK < 2 * WIDEST_CHECK &&
         (a->access.space != PTX_LOCAL || distance % sizeof(u32) == 0);
}

static uint32_t check_for(Plan *plan, CheckUse use, uint32_t start, uint32_t position) {
  const IrOp *op = op_at(plan, position);
  for (uint32_t earlier = position; earlier-- > start;) {
    const IrOp *other = op_at(plan, earlier);
    if (ir_writes(other, op->in[IR_INDEX])) break;
    bool is_checked = use == FOR_LANE ? other->kind == IR_LOAD && !is_local_access(plan, other)
                                      : has_check(plan, earlier);
    if (is_checked && differ_only_in_offset(op, other)) return plan->ops[earlier].checks[use];
  }
  LIST_ADD(&plan->zone, plan->checks) =
      (PlannedCheck){.kind = use == FOR_LANE ? CHECK_LANE : check_kind_of(plan, position),
                     .position = position,
                     .is_shared = is_in_window(op, SHARED_WINDOW),
                     .spread = SPREAD_SCATTERED};
  return plan->checks.count - 1;
}

void join_check(Plan *plan, CheckUse use, uint32_t start, uint32_t position) {
  const IrOp *op = op_at(plan, position);
  plan->ops[position].checks[use] = check_for(plan, use, start, position);
  PlannedCheck *check = &plan->checks.items[plan->ops[position].checks[use]];
  int64_t offset = offset_in_check(plan, use, position);
  if (offset < check->least) check->least = offset;
  if (offset > check->most) check->most = offset;
  check->loads += op->output_count;
  check->stores |= op->kind == IR_STORE;
}

// The idle lanes of a warp that has any in bounds may reach into the slack round shared memory.
static bool find_strays(Plan *plan, PlannedCheck *check, int64_t origin, int64_t size) {
  const IrOp *op = op_at(plan, check->position);
  int64_t slack = SHARED_SLACK - overreach_of(plan, check), bytes = bytes_of(&op->access);
  for (uint32_t first = 0; first < plan->tables.threads; first += WARP_LANES) {
    bool can_pass = false, goes_far = false;
    for (uint32_t thread = first; thread < first + WARP_LANES; thread++) {
      int64_t offset = origin + table_at(index_shape(plan, op).table, thread) * op->access.scale;
      int64_t start = offset + check->least, end = offset + check->most + bytes;
      bool strays = start < 0 || end > size || (check->origin - origin + offset) % bytes;
      plan->tables.draft[thread] = -(int64_t)strays;
      can_pass |= !strays;
      goes_far |= start < -slack || end > size + slack;
    }
    if (can_pass && goes_far) return false;
  }
  check->strays = table_from_draft(&plan->tables, false, plan->tables.threads);
  return true;
}

static void try_proving(Plan *plan, PlannedCheck *check) {
  const IrProgram *program = plan->program;
  const IrOp *op = op_at(plan, check->position);
  VectorShape index = index_shape(plan, op), base = plan->shapes[op->in[IR_BASE]];
  if (check->kind != CHECK_AFFINE || !check->is_shared || !index.is_exact || !is_constant(base) ||
      !table_within(index.table, op->access.signed_index ? INT32_MIN : 0, INT32_MAX))
    return;
  uint64_t origin = (uint64_t)base.table->least + op->access.offset - SHARED_WINDOW;
  uint64_t slot =
      (origin + (uint64_t)index.table->entries[0] * op->access.scale) >> SHARED_SLOT_BITS;
  if (slot <= DYNAMIC_SHARED_SLOT || slot >= program->slots.count) return;
  origin -= ir_slot_address(program, (uint32_t)slot);
  check->origin = (int64_t)(origin + program->slots.items[slot].offset);
  if (find_strays(plan, check, (int64_t)origin, program->slots.items[slot].size))
    check->kind = CHECK_PROVEN;
}

void settle_checks(Plan *plan) {
  choose_spreads(plan);
  find_walks(plan);
  for (uint32_t i = 0; i < plan->checks.count; i++) try_proving(plan, &plan->checks.items[i]);
  find_bundles(plan);
}

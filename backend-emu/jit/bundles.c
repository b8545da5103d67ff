// Finds the bundles: scattered accesses to neighbouring elements, such as a structure's fields,
// that one Mover can do together. clang also splits a float4 so, if it lies in an array of floats.
#include "backend-emu/exec/movers.h"
#include "backend-emu/jit/plan.h"

enum { WIDEST_BUNDLE = MOST_MOVED * WORD };

// The accesses from `start` up to `end` that have one check, and are of one kind.
typedef struct {
  Plan *plan;
  uint32_t start, end, check;
  IrKind kind;
} Members;

static bool is_member(const Members *m, uint32_t position) {
  return op_at(m->plan, position)->kind == m->kind && has_check(m->plan, position) &&
         m->plan->ops[position].checks[FOR_WARP] == m->check;
}

static unsigned count_at(const Members *m, int64_t distance) {
  unsigned count = 0;
  for (uint32_t position = m->start; position < m->end; position++)
    count += is_member(m, position) && !m->plan->ops[position].bundle &&
             offset_in_check(m->plan, FOR_WARP, position) == distance;
  return count;
}

// Stores in a bundle go lane by lane and not store by store. That cannot show unless two lanes
// overlap in part. Whether lanes with different scaled entries do is tested at run time.
static bool can_overlap(const Plan *plan, const PlannedCheck *check, int64_t bytes) {
  const IrOp *op = op_at(plan, check->position);
  if (check->kind == CHECK_VARYING) return op->access.scale < bytes;
  VectorShape shape = index_shape(plan, op);
  for (uint32_t thread = 0; thread < period_of(plan, op); thread++) {
    for (uint32_t other = thread - thread % WARP_LANES; other < thread; other++) {
      int64_t gap = (int64_t)(thread_offset(shape, thread, 0) - thread_offset(shape, other, 0)) *
                    op->access.scale;
      if (scaled_at(shape, thread) == scaled_at(shape, other) && gap && gap > -bytes && gap < bytes)
        return true;
    }
  }
  return false;
}

static void bundle_around(const Members *m, uint32_t position) {
  Plan *plan = m->plan;
  int64_t size = op_at(plan, position)->access.size,
          own = offset_in_check(plan, FOR_WARP, position);
  int64_t start = own, bytes = 0;
  unsigned most_alike = m->kind == IR_LOAD ? UINT32_MAX : 1;
  while (count_at(m, start - size)) start -= size;
  start += (own - start) / WIDEST_BUNDLE * WIDEST_BUNDLE;
  while (bytes < WIDEST_BUNDLE && count_at(m, start + bytes) - 1 < most_alike) bytes += size;
  bytes -= bytes % WORD;
  if (bytes < 2 * WORD || own >= start + bytes ||
      (m->kind == IR_STORE && can_overlap(plan, &plan->checks.items[m->check], WIDEST_BUNDLE)))
    return;
  Bundle *bundle = ZONE_NEW(&plan->zone, Bundle, 1);
  *bundle = (Bundle){.first = m->end, .distance = start, .words = (unsigned)bytes / WORD};
  for (uint32_t other = m->start; other < m->end; other++) {
    if (!is_member(m, other) ||
        (uint64_t)(offset_in_check(plan, FOR_WARP, other) - start) >= (uint64_t)bytes)
      continue;
    plan->ops[other].bundle = bundle;
    bundle->first = smaller(bundle->first, other);
    bundle->last = other;
  }
}

static bool can_be_bundled(const Plan *plan, uint32_t position) {
  if (!has_check(plan, position) || plan->ops[position].bundle) return false;
  const PlannedCheck *check = &plan->checks.items[plan->ops[position].checks[FOR_WARP]];
  const IrAccess *access = &op_at(plan, position)->access;
  return access->count == 1 && access->size <= WORD && check->kind != CHECK_STACK &&
         (op_at(plan, position)->kind == IR_LOAD
              ? check->spread == SPREAD_SCATTERED && !check->walk
              : !is_one_line(check) && check->spread != SPREAD_FLIPPED &&
                    !is_uniform(index_shape(plan, op_at(plan, position))));
}

void find_bundles(Plan *plan) {
  for (uint32_t position = 0, fusion_end = 0; position < plan->program->ops.count; position++) {
    if (plan->ops[position].fusion) fusion_end = plan->ops[position].fusion->end;
    if (!can_be_bundled(plan, position)) continue;
    Members m = {plan, position, position, plan->ops[position].checks[FOR_WARP],
                 op_at(plan, position)->kind};
    // No store may pass another that has a different check.
    while (m.end < fusion_end &&
           (m.kind == IR_LOAD || op_at(plan, m.end)->kind != IR_STORE || is_member(&m, m.end)))
      m.end++;
    bundle_around(&m, position);
  }
}

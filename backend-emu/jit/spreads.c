// How the addresses of an affine access lie in each slice, and so which vector loads can fetch
// them. A kernel whose patterns come in short runs may be better off with narrower slices.
#include "backend-emu/exec/movers.h"
#include "backend-emu/jit/plan.h"

enum { NARROWEST_SLICE = 4, LOOP_WEIGHT = 8 };

// Costs are in vector instructions. A Mover takes about this many for the whole warp.
enum { MOVER_COST = 64, WINDOW_COST = 4, PIECE_COST = 2 };

uint32_t period_of(const Plan *plan, const IrOp *op) {
  return is_regular(index_shape(plan, op)) ? WARP_LANES : plan->tables.threads;
}

bool follows_on(const Plan *plan, const IrOp *op, uint32_t thread, unsigned step) {
  VectorShape shape = index_shape(plan, op);
  return scaled_at(shape, thread) == scaled_at(shape, thread - 1) &&
         fixed_offset(plan, op, thread) == fixed_offset(plan, op, thread - 1) + step;
}

// The most runs that any slice has.
static unsigned count_pieces(const Plan *plan, const IrOp *op, unsigned step) {
  unsigned most = 0, pieces = 0;
  for (uint32_t thread = 0; thread < period_of(plan, op); thread++) {
    pieces = thread % plan->slice_lanes ? pieces + !follows_on(plan, op, thread, step) : 1;
    if (pieces > most) most = pieces;
  }
  return most;
}

int64_t window_start(const Plan *plan, const IrOp *op) {
  int64_t start = 0;
  for (unsigned lane = 1; lane < plan->slice_lanes; lane++)
    if (fixed_offset(plan, op, lane) < start) start = fixed_offset(plan, op, lane);
  return start;
}

static bool fits_windows(const Plan *plan, const IrOp *op) {
  VectorShape shape = index_shape(plan, op);
  int64_t bytes = bytes_of(&op->access);
  int64_t end = window_start(plan, op) + 2 * (int64_t)sizeof(u32) * plan->slice_lanes;
  if (!is_regular(shape) || op->access.size > sizeof(u32) || bytes % sizeof(u32)) return false;
  FOR_ALL_LANES (lane) {
    unsigned first = lane - lane % plan->slice_lanes;
    int64_t offset = fixed_offset(plan, op, lane) - fixed_offset(plan, op, first);
    if (scaled_at(shape, lane) != scaled_at(shape, first) || offset + bytes > end ||
        offset != fixed_offset(plan, op, lane - first))
      return false;
  }
  return true;
}

// Returns the cost.
static unsigned choose_spread(const Plan *plan, PlannedCheck *check) {
  const IrOp *op = op_at(plan, check->position);
  unsigned bytes = bytes_of(&op->access), slices = WARP_LANES / plan->slice_lanes;
  if (index_shape(plan, op).kind == SHAPE_FLIPPED) {
    check->spread = SPREAD_FLIPPED;
    check->pieces = 1;
    return PIECE_COST * slices;
  }
  bool fills_a_row = op->access.count == 1 || bytes <= sizeof(u32);
  unsigned points = count_pieces(plan, op, 0);
  unsigned lines = fills_a_row ? count_pieces(plan, op, bytes) : WARP_LANES;
  check->spread = points < lines ? SPREAD_POINTS : SPREAD_LINES;
  check->pieces = smaller(points, lines);
  unsigned cost = check->pieces * PIECE_COST - 1;
  if (cost > WINDOW_COST && fits_windows(plan, op)) {
    check->spread = SPREAD_WINDOWS;
    check->pieces = 1;
    return WINDOW_COST * slices;
  }
  if (check->pieces <= smaller(MOST_PIECES, plan->slice_lanes / 2)) return cost * slices;
  check->spread = SPREAD_SCATTERED;
  return MOVER_COST;
}

static uint64_t cost_with(Plan *plan, unsigned slice_lanes) {
  plan->slice_lanes = slice_lanes;
  uint64_t total = 0;
  unsigned *costs = ZONE_NEW(&plan->zone, unsigned, plan->checks.count);
  for (uint32_t i = 0; i < plan->checks.count; i++)
    if (plan->checks.items[i].kind == CHECK_AFFINE)
      costs[i] = choose_spread(plan, &plan->checks.items[i]);
  for (uint32_t position = 0; position < plan->program->ops.count; position++) {
    const PlannedOp *planned = &plan->ops[position];
    uint64_t cost = has_check(plan, position)        ? costs[planned->checks[FOR_WARP]]
                    : planned->strategy == AS_VECTOR ? WARP_LANES / slice_lanes
                                                     : 0;
    total += node_at(plan, position)->in_loop ? cost * LOOP_WEIGHT : cost;
  }
  return total;
}

void choose_spreads(Plan *plan) {
  unsigned best = plan->vector_lanes;
  uint64_t least = UINT64_MAX;
  for (unsigned lanes = plan->vector_lanes; lanes >= NARROWEST_SLICE; lanes /= 2) {
    uint64_t cost = cost_with(plan, lanes);
    if (cost >= least) continue;
    least = cost;
    best = lanes;
  }
  cost_with(plan, best);
}

unsigned overreach_of(const Plan *plan, const PlannedCheck *check) {
  unsigned bytes = bytes_of(&op_at(plan, check->position)->access);
  if (check->walk) return (MOST_MOVED - 1) * bytes;
  if (check->spread == SPREAD_WINDOWS) return plan->slice_lanes * (unsigned)sizeof(u32);
  return check->spread == SPREAD_LINES && check->pieces > 1 ? plan->slice_lanes * bytes : 0;
}

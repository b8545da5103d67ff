// Where lanes wait for each other: the operations that span a warp, and a warp's part in barriers.
#include <string.h>

#include "backend-emu/exec/fault.h"
#include "backend-emu/exec/handlers.h"

static const IrOp *awaited(const Warp *w, const ParkedLanes *group) {
  return &w->kernel->program.ops.items[group->position - 1];
}

static void copy_lanes(u32 *to, const u32 *from, uint32_t lanes) {
  if (lanes == ALL_LANES)
    memcpy(to, from, WARP_LANES * sizeof *to);
  else
    FOR_EACH_LANE (lane, lanes) to[lane] = from[lane];
}

typedef struct {
  _Alignas(ROW_ALIGNMENT) u32 rows[2][WARP_LANES];
} Results;

static void deliver(Warp *w, const IrOp *op, const Results *results, uint32_t lanes) {
  for (unsigned k = 0; k < 2; k++)
    if (op->out[k]) copy_lanes(row_at(w, row_of(w->kernel, op->out[k])), results->rows[k], lanes);
}

// The lanes that wait at the same kind of operation as this one, with the same mask.
static uint32_t partners_of(const Warp *w, Collective collective, uint32_t mask) {
  uint32_t partners = 0;
  for (uint32_t i = 0; i < w->group_count; i++) {
    const ParkedLanes *group = &w->groups[i];
    if (group->state != GROUP_AT_COLLECTIVE) continue;
    Collective other = awaited(w, group)->collective;
    if (other.kind != collective.kind || other.reduction != collective.reduction) continue;
    FOR_EACH_LANE (lane, group->lanes)
      partners |= (uint32_t)(w->staged[COLLECTIVE_MASK][lane] == mask) << lane;
  }
  return partners;
}

static void report_release(Warp *w, uint32_t lanes) {
  if (w->kernel->observer && exec_observer->warp_release)
    exec_observer->warp_release(&w->block->watched, w->index, lanes, w->alive);
}

static const Step *report_arrival(Warp *w, const Step *step, const u32 *const operands[]) {
  WarpEvent event = warp_event(w, step->op, w->active);
  const u32 *masks = operands[COLLECTIVE_MASK];
  if (exec_observer->warp_sync) exec_observer->warp_sync(&event, masks);
  CollectiveKind kind = step->op->collective.kind;
  if (!exec_observer->shuffle || !collective_is_shuffle(kind)) return step;
  u32 sources[WARP_LANES], strays = 0;
  isa_shuffle_sources(kind, operands, sources);
  FOR_EACH_LANE (lane, w->active)
    strays |= (~(masks[lane] & w->alive) >> sources[lane] & 1) << lane;
  return exec_observer->shuffle(&event, sources, strays) ? warp_follow(w, step) : step;
}

static void complete(Warp *w, Collective collective, uint32_t lanes) {
  const u32 *operands[COLLECTIVE_OPERANDS];
  for (unsigned k = 0; k < COLLECTIVE_OPERANDS; k++) operands[k] = w->staged[k];
  Results results = {0};
  isa_collective(collective, lanes, operands, results.rows[0], results.rows[1]);
  report_release(w, lanes);
  for (uint32_t i = w->group_count; i-- > 0;) {
    ParkedLanes released = w->groups[i];
    released.lanes &= lanes;
    if (!released.lanes) continue;
    deliver(w, awaited(w, &released), &results, released.lanes);
    w->groups[i].lanes &= ~lanes;
    if (!w->groups[i].lanes) w->groups[i] = w->groups[--w->group_count];
    released.state = GROUP_READY;
    warp_set_aside(w, released);
  }
}

// Lanes pair up across different instructions, call depths and rounds of a loop.
void warp_complete_collectives(Warp *w) {
  uint32_t examined = 0;
  for (uint32_t i = 0; i < w->group_count;) {
    const ParkedLanes *group = &w->groups[i];
    uint32_t lanes = group->state == GROUP_AT_COLLECTIVE ? group->lanes & ~examined : 0;
    if (!lanes) {
      i++;
      continue;
    }
    Collective collective = awaited(w, group)->collective;
    uint32_t mask = w->staged[COLLECTIVE_MASK][first_lane(lanes)];
    uint32_t partners = partners_of(w, collective, mask);
    examined |= partners;
    if (mask & w->alive & ~partners) continue;
    complete(w, collective, partners);
    i = 0;
  }
}

const Step *run_collective(Warp *w, const Step *step) {
  const IrOp *op = step->op;
  const u32 *operands[COLLECTIVE_OPERANDS];
  for (unsigned k = 0; k < COLLECTIVE_OPERANDS; k++)
    operands[k] = row_at(w, row_of(w->kernel, op->in[k]));
  if (w->kernel->observer) step = report_arrival(w, step, operands);
  uint32_t named = 0;
  if (w->group_count)
    FOR_EACH_LANE (lane, w->active) named |= operands[COLLECTIVE_MASK][lane];
  if (!(named & w->alive & ~w->active)) {
    Results results;
    isa_collective(op->collective, w->active, operands, results.rows[0], results.rows[1]);
    deliver(w, op, &results, w->active);
    report_release(w, w->active);
    return step + 1;
  }
  for (unsigned k = 0; k < COLLECTIVE_OPERANDS; k++)
    copy_lanes(w->staged[k], operands[k], w->active);
  warp_set_aside(
      w, (ParkedLanes){w->active, position_of(w, op) + 1, w->frame, GROUP_AT_COLLECTIVE, 0});
  warp_complete_collectives(w);
  return warp_choose(w);
}

// A warp arrives once all its living lanes have, at whichever instructions.
const Step *run_barrier(Warp *w, const Step *step) {
  const IrOp *op = step->op;
  unsigned first = first_lane(w->active);
  BarrierArrival *arrival = &w->arrival;
  arrival->op = op;
  arrival->number = (uint32_t)get_value(w, op->in[0], first);
  arrival->threads = op->in[1] ? (uint32_t)get_value(w, op->in[1], first) : 0;
  if (arrival->number >= BARRIER_COUNT)
    return fault(w, op, first, EXEC_TRAP, "there is no barrier %u; a block has %d", arrival->number,
                 BARRIER_COUNT);
  if (op->in[2]) {
    FOR_EACH_LANE (lane, w->active)
      ++*(get_value(w, op->in[2], lane) ? &arrival->true_count : &arrival->false_count);
  }
  if (w->kernel->observer && exec_observer->barrier) {
    WarpEvent event = warp_event(w, op, w->active);
    exec_observer->barrier(&event, arrival->number);
  }
  if (!w->group_count) {
    w->resume = step + 1;
    w->state = WARP_AT_BARRIER;
    return NULL;
  }
  warp_set_aside(w, (ParkedLanes){w->active, position_of(w, op) + 1, w->frame, GROUP_AT_BARRIER,
                                  arrival->number});
  return warp_choose(w);
}

void warp_arrive_natively(Warp *w) {
  w->arrival = (BarrierArrival){.op = &w->kernel->program.ops.items[w->native_barrier]};
  w->state = WARP_AT_BARRIER;
}

bool warp_is_at_barrier(const Warp *w) {
  for (uint32_t i = 0; i < w->group_count; i++)
    if (w->groups[i].state != GROUP_AT_BARRIER || w->groups[i].barrier != w->arrival.number)
      return false;
  return true;
}

void warp_leave_barrier(Warp *w) {
  for (uint32_t i = 0; i < w->group_count; i++) {
    w->groups[i].state = GROUP_READY;
    w->groups[i].barrier = 0;
  }
}

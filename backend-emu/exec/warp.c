// Which lanes of a warp run next.
//
// The active lanes run; the others are set aside in groups. The deepest call goes first, and within
// a call the lowest position, so lanes that fall behind catch up and rejoin as early as they can.
// The one exception is a loop that spins: its lanes yield until all the others have had their turn.
#include <stdlib.h>
#include <string.h>

#include "backend-emu/exec/clock.h"
#include "backend-emu/exec/fault.h"
#include "backend-emu/exec/handlers.h"

enum {
  SPIN_REPEATS = 16, // polls with the same answer that make a loop a spin
  // Lanes may wait on something that no poll shows, such as a plain load in unoptimised code.
  LONGEST_DIVERGENCE = 128, // turns
};

static const Step *step_at(const Warp *w, uint32_t position) {
  StepMode mode = w->followed ? FOLLOWED : w->active == w->alive ? CONVERGED : DIVERGED;
  return &w->kernel->code.steps[mode][w->kernel->code.step_at[mode][position]];
}

const Step *warp_follow(Warp *w, const Step *step) {
  if (w->followed) return step;
  w->followed = true;
  if (!w->group_count) w->rejoin = UINT32_MAX;
  const Step *same = step_at(w, position_of(w, step->op));
  while (same->run != step->run) same++;
  return same;
}

static void enter_frame(Warp *w, Frame *frame) {
  w->frame = frame;
  w->frame_memory = w->stack + (size_t)frame->base * WARP_LANES;
}

void warp_start(Warp *w, uint32_t lanes) {
  w->active = w->alive = lanes;
  w->fuel = w->counted_fuel = TURN_LENGTH;
  w->group_count = w->diverged_turns = 0;
  w->spinning = w->followed = w->needs_reset = false;
  w->asleep_until = 0;
  w->arrival.true_count = w->arrival.false_count = 0;
  if (w->has_polled) memset(w->polls, 0, sizeof w->polls);
  w->has_polled = false;
  w->free_frames = w->made_frames;
  for (Frame *frame = w->made_frames; frame; frame = frame->next_made)
    frame->next_free = frame->next_made;
  enter_frame(w, &w->kernel_frame);
  w->resume = w->kernel->code.steps[CONVERGED];
}

const Step *warp_resume(Warp *w) {
  const Step *step = w->resume;
  w->resume = NULL;
  return step ? step : warp_choose(w);
}

void warp_run_from(Warp *w, const Step *step) {
  while (step) step = step->run(w, step);
}

const Step *warp_go_to(Warp *w, Frame *frame, uint32_t lanes, uint32_t position) {
  w->active = lanes;
  w->rejoin = UINT32_MAX;
  for (uint32_t i = 0; i < w->group_count; i++)
    if (w->groups[i].frame == frame) w->rejoin = smaller(w->rejoin, w->groups[i].position);
  enter_frame(w, frame);
  return step_at(w, position);
}

void warp_set_aside(Warp *w, ParkedLanes group) {
  for (uint32_t i = 0; i < w->group_count; i++) {
    ParkedLanes *other = &w->groups[i];
    if (other->position != group.position || other->frame != group.frame ||
        other->state != group.state || other->barrier != group.barrier)
      continue;
    other->lanes |= group.lanes;
    return;
  }
  w->groups[w->group_count++] = group;
}

static void set_aside_ready(Warp *w, uint32_t lanes, uint32_t position, Frame *frame) {
  warp_set_aside(w, (ParkedLanes){.lanes = lanes, .position = position, .frame = frame});
}

static bool goes_before(const ParkedLanes *a, const ParkedLanes *b) {
  if (a->frame->depth != b->frame->depth) return a->frame->depth > b->frame->depth;
  return a->position < b->position;
}

// Lanes that were in different states may be at one place now, so groups are merged here too.
static const Step *activate(Warp *w, ParkedLanes chosen) {
  uint32_t kept = 0;
  w->active = 0;
  w->rejoin = UINT32_MAX;
  for (uint32_t i = 0; i < w->group_count; i++) {
    const ParkedLanes *group = &w->groups[i];
    if (group->state == GROUP_READY && group->frame == chosen.frame) {
      if (group->position == chosen.position) {
        w->active |= group->lanes;
        continue;
      }
      if (group->position < w->rejoin) w->rejoin = group->position;
    }
    w->groups[kept++] = *group;
  }
  w->group_count = kept;
  if (!kept) w->diverged_turns = 0;
  enter_frame(w, chosen.frame);
  return step_at(w, chosen.position);
}

static WarpState reason_to_stop(Warp *w) {
  WarpState state = !w->alive               ? WARP_FINISHED
                    : warp_is_at_barrier(w) ? WARP_AT_BARRIER
                                            : WARP_STUCK;
  for (uint32_t i = 0; i < w->group_count; i++) {
    if (w->groups[i].state != GROUP_YIELDED) continue;
    w->groups[i].state = GROUP_READY;
    state = WARP_SPINNING;
  }
  return state;
}

// The active lanes have been set aside, or have exited.
const Step *warp_choose(Warp *w) {
  const ParkedLanes *best = NULL;
  for (uint32_t i = 0; i < w->group_count; i++)
    if (w->groups[i].state == GROUP_READY && (!best || goes_before(&w->groups[i], best)))
      best = &w->groups[i];
  if (best) return activate(w, *best);
  w->active = 0;
  w->state = reason_to_stop(w);
  return NULL;
}

// At a branch that only some active lanes take. The side with the lower position goes on, since no
// waiting lanes can be further behind, and the other side is set aside.
const Step *warp_split(Warp *w, const Step *step, uint32_t taken) {
  uint32_t next = position_of(w, step->op) + 1, target = step->position;
  bool backward = target < next;
  uint32_t leaving = backward ? w->active & ~taken : taken, waits_at = backward ? next : target;
  if (!w->group_count || waits_at < w->rejoin) w->rejoin = waits_at;
  set_aside_ready(w, leaving, waits_at, w->frame);
  w->active &= ~leaving;
  w->fuel -= backward;
  return step_at(w, backward ? target : next);
}

const Step *warp_give_way(Warp *w, uint32_t position) {
  set_aside_ready(w, w->active, position, w->frame);
  return warp_choose(w);
}

// At a backward branch that all active lanes take.
const Step *warp_end_turn(Warp *w, const Step *step) {
  bool yields = w->spinning || (w->group_count && ++w->diverged_turns >= LONGEST_DIVERGENCE);
  warp_set_fuel(w, TURN_LENGTH);
  w->spinning = false;
  if (!yields) {
    w->resume = step->target;
    w->state = WARP_PAUSED;
    return NULL;
  }
  warp_set_aside(w, (ParkedLanes){w->active, step->position, w->frame, GROUP_YIELDED, 0});
  return warp_choose(w);
}

void warp_note_poll(Warp *w, const Step *step, uint64_t signature) {
  Poll *poll = &w->polls[mix_bits(0, position_of(w, step->op)) % POLL_SLOTS];
  signature = mix_bits(signature, w->active);
  w->has_polled = w->needs_reset = true;
  if (poll->signature != signature) {
    *poll = (Poll){signature, 0};
  } else if (++poll->repeats >= SPIN_REPEATS) {
    w->spinning = true;
    warp_set_fuel(w, 0);
  }
}

const Step *warp_exit(Warp *w, const Step *step, uint32_t lanes) {
  w->alive &= ~lanes;
  w->active &= ~lanes;
  if (!w->alive) {
    w->state = WARP_FINISHED;
    return NULL;
  }
  if (!w->group_count) return step + 1;
  // Nobody waits for a thread that has exited. Lanes that this releases run from the next label.
  warp_complete_collectives(w);
  w->rejoin = 0;
  return w->active ? step + 1 : warp_choose(w);
}

const Step *run_exit(Warp *w, const Step *step) { return warp_exit(w, step, w->active); }

static Frame *push_frame(Warp *w, const IrOp *op, const IrFunction *callee, uint32_t lanes) {
  uint64_t base = (uint64_t)w->frame->base + w->frame->function->frame_bytes;
  if (base + callee->frame_bytes + callee->outgoing_bytes > w->block->launch->alloca_start) {
    fault(w, op, first_lane(lanes), EXEC_STACK_OVERFLOW,
          "the stack overflows at a depth of %u calls; cudaLimitStackSize raises the limit",
          w->frame->depth + 1);
    return NULL;
  }
  Frame *frame = w->free_frames;
  if (frame) {
    w->free_frames = frame->next_free;
  } else if ((frame = malloc(sizeof *frame))) {
    frame->next_made = w->made_frames;
    w->made_frames = frame;
  } else {
    fault(w, op, first_lane(lanes), EXEC_OUT_OF_MEMORY, "no memory is left for a call");
    return NULL;
  }
  frame->caller = w->frame;
  frame->function = callee;
  frame->resume = position_of(w, op) + 1;
  frame->depth = w->frame->depth + 1;
  frame->lanes = lanes;
  frame->base = (uint32_t)base;
  return frame;
}

const IrFunction *function_with_address(const IrProgram *program, uint64_t address) {
  for (uint32_t i = 1; i < program->functions.count; i++)
    if (ir_function_address(program->functions.items[i].source) == address)
      return &program->functions.items[i];
  return NULL;
}

static const Step *call_indirectly(Warp *w, const Step *step) {
  for (uint32_t waiting = w->active, together = 0; waiting; waiting &= ~together, together = 0) {
    uint64_t address = get_value(w, step->op->in[0], first_lane(waiting));
    FOR_EACH_LANE (lane, waiting)
      together |= (uint32_t)(get_value(w, step->op->in[0], lane) == address) << lane;
    const IrFunction *callee = function_with_address(&w->kernel->program, address);
    if (!callee)
      return fault(w, step->op, first_lane(waiting), EXEC_INVALID_PC,
                   "call through 0x%llx, which is not the address of a device function",
                   (unsigned long long)address);
    Frame *frame = push_frame(w, step->op, callee, together);
    if (!frame) return NULL;
    set_aside_ready(w, together, callee->entry, frame);
  }
  return warp_choose(w);
}

bool warp_enter_call(Warp *w, const IrOp *op, const IrFunction *callee, uint32_t lanes) {
  Frame *frame = push_frame(w, op, callee, lanes);
  if (frame) enter_frame(w, frame);
  return frame;
}

// Recursion can last as long as any loop, so calls use up the turn too.
const Step *run_call(Warp *w, const Step *step) {
  if (step->op->callee == PTX_NONE) return call_indirectly(w, step);
  const IrFunction *callee = &w->kernel->program.functions.items[step->op->callee];
  if (!warp_enter_call(w, step->op, callee, w->active)) return NULL;
  w->rejoin = UINT32_MAX;
  const Step *entry = step_at(w, callee->entry);
  if (!callee->recursive || w->spinning || --w->fuel > 0) return entry;
  warp_set_fuel(w, TURN_LENGTH);
  w->resume = entry;
  w->state = WARP_PAUSED;
  return NULL;
}

void warp_leave_call(Warp *w, uint32_t lanes) {
  Frame *frame = w->frame;
  frame->lanes &= ~lanes;
  if (!frame->lanes) {
    frame->next_free = w->free_frames;
    w->free_frames = frame;
  }
  enter_frame(w, frame->caller);
}

const Step *run_return(Warp *w, const Step *step) {
  (void)step;
  uint32_t resume = w->frame->resume;
  warp_leave_call(w, w->active);
  return w->group_count ? warp_give_way(w, resume) : step_at(w, resume);
}

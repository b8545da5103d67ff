#include "backend-emu/exec/block.h"

#include <stdlib.h>
#include <string.h>

#include "backend-emu/exec/clock.h"
#include "backend-emu/exec/context.h"
#include "backend-emu/exec/engine.h"
#include "backend-emu/exec/fault.h"
#include "backend-emu/exec/handlers.h"
#include "backend-emu/exec/recycler.h"
#include "backend-emu/exec/reductions.h"
#include "backend-emu/exec/run_ahead.h"
#include "support/os.h"

enum { MAPPED_STACK_FROM = 64 << 10, SPINS_PER_WARP = 4, POISON_BYTE = 0xff };

_Static_assert(RECYCLER_ALIGNMENT % ROW_ALIGNMENT == 0, "rows must be aligned");

static void *allocate_zeroed_rows(size_t size) {
  return recycler_take_zeroed(recycler_of_thread(), size);
}
void *block_allocate_rows(size_t size) { return recycler_take(recycler_of_thread(), size); }
void block_free_rows(void *rows, size_t size) { recycler_give(recycler_of_thread(), rows, size); }

static size_t stack_size(const Launch *launch) { return launch->stack_bytes * WARP_LANES; }

static size_t shared_size(const Launch *launch) {
  return launch->spec.kernel->program.slots.items[DYNAMIC_SHARED_SLOT].offset +
         (size_t)launch->spec.dynamic_shared_bytes;
}

static size_t block_size(const Launch *launch) {
  return sizeof(Block) + launch->spec.kernel->program.slots.count * sizeof(Region);
}

static size_t native_size(const Launch *launch, const Native *native) {
  return native->block_bytes + native->warp_words * sizeof(u64) * launch->warp_count;
}

static void destroy_warp(Warp *w) {
  size_t size = stack_size(w->block->launch);
  if (size < MAPPED_STACK_FROM)
    block_free_rows(w->stack, size);
  else if (w->stack)
    os_unmap(w->stack, size);
  while (w->made_frames) {
    Frame *frame = w->made_frames;
    w->made_frames = frame->next_made;
    free(frame);
  }
  block_free_rows(w, w->kernel->code.warp_bytes);
}

static uint64_t invariant_bits(Warp *w, const Launch *launch, const IrValue *value) {
  u64 bits[MAX_ARITY] = {0};
  switch (value->kind) {
    case VALUE_PARAMETER:
      memcpy(bits, launch->parameters + value->bits, value->size);
      return bits[0];
    case VALUE_SPECIAL: return launch_special(launch, (IrSpecial)value->bits);
    case VALUE_DERIVED:
      for (unsigned k = 0; k < MAX_ARITY && value->inputs[k]; k++)
        bits[k] = get_value(w, value->inputs[k], 0);
      return isa_evaluate((OperationId)value->bits, bits);
    default: return value->bits;
  }
}

// They are copied from another warp of the block, if one is given. The rows start as zeros.
static void fill_invariants(Warp *w, const Launch *launch, Warp *sibling) {
  typedef u64 Pair __attribute__((vector_size(2 * sizeof(u64)), may_alias));
  const IrProgram *program = &w->kernel->program;
  for (uint32_t i = 0; i < program->invariants.count; i++) {
    const IrValue *value = &program->values.items[program->invariants.items[i]];
    uint32_t row = (uint32_t)offsetof(Warp, registers) + value->row;
    u64 bits = sibling ? get_lane(sibling, row, value->wide, 0) : invariant_bits(w, launch, value);
    if (!bits) continue;
    if (!value->wide) bits = (u32)bits | bits << 32;
    Pair pair = {bits, bits}, *pairs = row_at(w, row);
#pragma GCC unroll 8
    for (unsigned k = 0; k < WARP_LANES / 4; k++) pairs[k] = pair;
    if (!value->wide) continue;
#pragma GCC unroll 8
    for (unsigned k = WARP_LANES / 4; k < WARP_LANES / 2; k++) pairs[k] = pair;
  }
}

static Warp *create_warp(Block *block, unsigned index) {
  const Launch *launch = block->launch;
  const ExecKernel *kernel = block->kernel;
  const Arena *arena = address_space_arena();
  Warp *w = arena ? allocate_zeroed_rows(kernel->code.warp_bytes) : NULL;
  if (!w) return NULL;
  w->block = block;
  w->kernel = kernel;
  w->arena = *arena;
  w->slots = block->slots;
  w->slot_count = kernel->program.slots.count;
  w->reachable_devices = launch->spec.reachable_devices;
  w->kernel_frame.function = &kernel->program.functions.items[0];
  size_t size = stack_size(launch);
  w->stack = size < MAPPED_STACK_FROM ? allocate_zeroed_rows(size) : os_map(size);
  if (!w->stack) {
    destroy_warp(w);
    return NULL;
  }
  fill_invariants(w, launch, index ? block->warps[index - 1] : NULL);
  return w;
}

// A watched block runs the instrumented kernel, which is always interpreted.
static bool runs_natively(const Block *block) { return block->native && !block->kernel->observer; }

static uint32_t lanes_of_last_warp(const Launch *launch) {
  return ALL_LANES >> -launch->thread_count % WARP_LANES;
}

// A finished warp's storage goes to the next, so a kernel without barriers needs only one.
static Warp *start_warp(Block *block, unsigned index) {
  Warp *w = block->spare_warps;
  if (w)
    block->spare_warps = w->next_spare;
  else if (!(w = create_warp(block, index)))
    return NULL;
  const Launch *launch = block->launch;
  w->index = index;
  w->thread_index = &launch->thread_index[0][(size_t)index * WARP_LANES];
  warp_start(w, index + 1 < launch->warp_count ? ALL_LANES : lanes_of_last_warp(launch));
  w->native_entry = runs_natively(block) ? NATIVE_START : 0;
  return block->warps[index] = w;
}

static void retire_warp(Block *block, Warp *w) {
  block->warps[w->index] = NULL;
  w->next_spare = block->spare_warps;
  block->spare_warps = w;
}

Block *block_create(Launch *launch) {
  const IrProgram *program = &launch->spec.kernel->program;
  Block *block = allocate_zeroed_rows(block_size(launch));
  if (!block) return NULL;
  block->launch = launch;
  block->kernel = launch->spec.kernel;
  block->shared = allocate_zeroed_rows(shared_size(launch) + 2 * SHARED_SLACK);
  if (!block->shared) {
    block_free_rows(block, block_size(launch));
    return NULL;
  }
  block->shared += SHARED_SLACK;
  for (uint32_t i = 0; i < program->slots.count; i++) {
    const IrSharedSlot *slot = &program->slots.items[i];
    Region *region = &block->slots[i];
    bool parameters = i == PARAMETER_SLOT;
    region->kind = parameters ? REGION_PARAMETERS : REGION_SHARED;
    region->base = SHARED_WINDOW + ir_slot_address(program, i);
    region->host = parameters ? launch->parameters : block->shared + slot->offset;
    region->size = region->readable = parameters                 ? program->parameter_bytes
                                      : i == DYNAMIC_SHARED_SLOT ? launch->spec.dynamic_shared_bytes
                                                                 : slot->size;
    region->writable = parameters ? 0 : region->size;
    region->device_mask = UINT32_MAX;
    region->name = slot->variable ? (char *)slot->variable->name : NULL;
  }
  if (block->kernel->code.defers_reductions) reductions_create(block);
  return block;
}

void block_adopt(Block *block, const Native *native) {
  if (!(block->native_block = allocate_zeroed_rows(native_size(block->launch, native)))) return;
  block->native_scalars = (u64 *)((char *)block->native_block + native->block_bytes);
  block->native = native;
  native->prepare_block(native, block->native_block);
}

static void end_block(Block *block) {
  clock_count_block(block);
  context_collect_block(block);
  if (block->async_queues) async_copies_forget(block);
  const Observer *observer = block->kernel->observer;
  if (observer && observer->block_end) observer->block_end(&block->watched);
  if (block->ahead) run_ahead_note_end(block->ahead);
  block->started = false;
}

static void destroy_spare_warps(Block *block) {
  while (block->spare_warps) {
    Warp *w = block->spare_warps;
    block->spare_warps = w->next_spare;
    destroy_warp(w);
  }
}

void block_abandon(Block *block) {
  if (block->started) end_block(block);
  for (unsigned i = 0; i < block->launch->warp_count; i++)
    if (block->warps[i]) retire_warp(block, block->warps[i]);
}

void block_destroy(Block *block) {
  block_abandon(block);
  destroy_spare_warps(block);
  async_copies_free(block);
  if (block->reductions) reductions_free(block);
  const Launch *launch = block->launch;
  if (block->native) block_free_rows(block->native_block, native_size(launch, block->native));
  block_free_rows(block->shared - SHARED_SLACK, shared_size(launch) + 2 * SHARED_SLACK);
  block_free_rows(block, block_size(launch));
}

// A kernel and its instrumented copy lay out their registers differently, so they cannot share
// spare warps.
static void offer_to_observer(Block *block) {
  Launch *launch = block->launch;
  block->watched = (WatchedBlock){.launch = &launch->watched,
                                  .journal = block->ahead ? &block->ahead->journal : NULL};
  memcpy(block->watched.index, block->index, sizeof block->index);
  bool watched = !exec_observer->block_begin || exec_observer->block_begin(&block->watched);
  const ExecKernel *kernel = watched ? launch->spec.kernel->instrumented : launch->spec.kernel;
  if (kernel != block->kernel) destroy_spare_warps(block);
  block->kernel = kernel;
}

// Counts on from the previous block where it can, since dividing takes as long as a small block.
static void find_index(Block *block, bool follows_another) {
  const Launch *launch = block->launch;
  const uint32_t *grid = launch->spec.grid;
  if (follows_another && !launch->order && ++block->index[0] < grid[0]) return;
  uint64_t linear = launch->order ? launch->order->block(launch, block->number) : block->number;
  uint64_t line = linear / grid[0];
  block->index[0] = (uint32_t)(linear % grid[0]);
  block->index[1] = (uint32_t)line % grid[1];
  block->index[2] = (uint32_t)line / grid[1];
}

static void begin_block(Block *block) {
  const Launch *launch = block->launch;
  block->started = true;
  block->living = block->ready = ALL_LANES >> (MAX_WARPS - launch->warp_count);
  block->epoch = block->fingerprint = block->turns = block->long_turns = 0;
  block->loops_idly = false;
  FOR_EACH_LANE (number, block->barriers_in_use) block->barriers[number] = (Barrier){0};
  block->barriers_in_use = 0;
  if (shared_size(launch))
    memset(block->shared, launch->poisons ? POISON_BYTE : 0, shared_size(launch));
  if (launch->is_watched) offer_to_observer(block);
}

// Warps that have exited count as arrived.
static void release_if_complete(Block *block, uint32_t number) {
  Barrier *barrier = &block->barriers[number];
  bool counted_in = barrier->threads && barrier->arrived * WARP_LANES >= barrier->threads;
  if (!counted_in && barrier->arrived < lane_count(block->living)) return;
  FOR_EACH_LANE (index, barrier->waiting) {
    Warp *w = block->warps[index];
    w->barrier_true_count = barrier->true_count;
    w->barrier_false_count = barrier->false_count;
    if (w->group_count) warp_leave_barrier(w);
  }
  block->ready |= barrier->waiting;
  block->epoch++;
  *barrier = (Barrier){0};
  block->barriers_in_use &= ~(1U << number);
  const Observer *observer = block->kernel->observer;
  if (observer && observer->barrier_release) observer->barrier_release(&block->watched, number);
}

static void arrive(Block *block, Warp *w) {
  BarrierArrival *arrival = &w->arrival;
  Barrier *barrier = &block->barriers[arrival->number];
  block->barriers_in_use |= 1U << arrival->number;
  barrier->arrived++;
  barrier->threads = arrival->threads;
  barrier->true_count += arrival->true_count;
  barrier->false_count += arrival->false_count;
  arrival->true_count = arrival->false_count = 0;
  if (arrival->op->only_arrives) {
    warp_leave_barrier(w);
    block->ready |= 1U << w->index;
  } else {
    barrier->waiting |= 1U << w->index;
  }
  release_if_complete(block, arrival->number);
}

typedef struct {
  unsigned spins, pauses;
} TurnCounts;

static void note_finished(Block *block, uint32_t warps, TurnCounts *counts) {
  block->ready &= ~warps;
  block->living &= ~warps;
  *counts = (TurnCounts){0};
  FOR_EACH_LANE (number, block->barriers_in_use) release_if_complete(block, number);
}

// Acts on why a warp has stopped. Here and below, false means that the launch has failed.
static bool settle_warp(Block *block, Warp *w, TurnCounts *counts) {
  if (w->state > WARP_SPINNING) block->ready &= ~(1U << w->index);
  switch (w->state) {
    case WARP_PAUSED: counts->pauses++; break;
    case WARP_SPINNING:
      counts->spins++;
      block->epoch++;
      break;
    case WARP_AT_BARRIER: arrive(block, w); break;
    case WARP_FINISHED:
      retire_warp(block, w);
      note_finished(block, 1U << w->index, counts);
      break;
    default: break;
  }
  return w->state != WARP_FAILED;
}

static Warp *warp_at(Block *block, unsigned index) {
  return block->warps[index] ? block->warps[index] : start_warp(block, index);
}

static bool run_warp(Block *block, Warp *w, TurnCounts *counts) {
  if (!w) {
    fault_block(block, EXEC_OUT_OF_MEMORY,
                "no memory is left for the threads' registers and stacks");
    return false;
  }
  if (w->asleep_until && warp_is_still_asleep(w)) {
    counts->spins++;
    return true;
  }
  w->asleep_until = 0;
  w->needs_reset = true;
  const Native *native = runs_natively(block) ? block->native : NULL;
  if (!native)
    warp_run_from(w, warp_resume(w));
  else if (w->native_entry)
    native->carry_on(w, warp_run_natively(w));
  else
    native->run_from(w, warp_resume(w));
  return settle_warp(block, w, counts);
}

// Compiled code runs round after round of warps that all reach a __syncthreads, without updating
// the barrier's record. When it stops, this brings the block up to date.
static bool run_native_rounds(Block *block, TurnCounts *counts) {
  const Launch *launch = block->launch;
  Round round = {.due = block->ready,
                 .last_warp = launch->warp_count - 1,
                 .last_lanes = lanes_of_last_warp(launch),
                 .thread_index = launch->thread_index[0]};
  while (round.due) {
    round.living = block->living;
    round.may_release = !block->barriers_in_use;
    NativeOutcome outcome =
        block->native->rounds(block, block->native_block, block->native_scalars, &round);
    if (round.living != block->living) note_finished(block, block->living & ~round.living, counts);
    FOR_EACH_LANE (index, round.arrived) {
      warp_arrive_natively(block->warps[index]);
      settle_warp(block, block->warps[index], counts);
    }
    if (!round.due) break;
    unsigned index = first_lane(round.due);
    Warp *w = block->warps[index];
    if (!w && start_warp(block, index)) continue;
    round.due &= round.due - 1;
    if (!w || outcome == NATIVE_NOT_RUN) {
      if (!run_warp(block, w, counts)) return false;
      continue;
    }
    w->needs_reset = true;
    block->native->carry_on(w, outcome);
    if (!settle_warp(block, w, counts)) return false;
  }
  return true;
}

static bool run_round(Block *block, TurnCounts *counts) {
  const Launch *launch = block->launch;
  uint32_t ready = block->ready;
  if (!launch->order) {
    if (runs_natively(block)) return run_native_rounds(block, counts);
    FOR_EACH_LANE (index, ready)
      if (!run_warp(block, warp_at(block, index), counts)) return false;
    return true;
  }
  uint8_t indices[MAX_WARPS];
  launch->order->warps(block, indices);
  for (unsigned i = 0; i < launch->warp_count; i++) {
    unsigned index = indices[i];
    if (ready >> index & 1 && !run_warp(block, warp_at(block, index), counts)) return false;
  }
  return true;
}

static BlockOutcome run_range(Block *block) {
  const Launch *launch = block->launch;
  block->has_read_clock = false;
  for (uint64_t first = block->number; block->number < block->end && launch->status == EXEC_OK;
       block->number++) {
    if (!block->started) {
      find_index(block, block->number > first);
      if (launch->has_run && !block->ahead && launch->has_run(block)) continue;
      begin_block(block);
    }
    TurnCounts counts = {0};
    while (block->ready) {
      if (counts.spins && counts.spins >= SPINS_PER_WARP * lane_count(block->living))
        return BLOCK_SPINNING;
      if (counts.pauses && counts.pauses >= lane_count(block->living)) return BLOCK_PAUSED;
      if (!run_round(block, &counts)) return BLOCK_FINISHED;
    }
    if (block->living) {
      fault_block(block, EXEC_DEADLOCK, "deadlock: no thread of the block can go on");
      return BLOCK_FINISHED;
    }
    end_block(block);
  }
  return BLOCK_FINISHED;
}

BlockOutcome block_run(Block *block) {
  bool is_timed = block->native && block->native->note_running && !block->launch->is_watched;
  if (is_timed) block->native->note_running(block, true);
  BlockOutcome outcome = run_range(block);
  if (block->reductions) reductions_apply(block);
  if (is_timed) block->native->note_running(block, false);
  return outcome;
}

static uint64_t fingerprint(uint64_t state, const void *bytes, size_t size) {
  for (size_t i = 0; i * sizeof state < size; i++) state = mix_bits(state, ((const u64 *)bytes)[i]);
  return state;
}

// The other lanes would get their turn in the end (LONGEST_DIVERGENCE in warp.c), but on a slow
// machine only after the scheduler had reported a deadlock.
void block_make_loops_yield(Block *block) {
  for (unsigned i = 0; i < MAX_WARPS; i++) {
    Warp *w = block->warps[i];
    if (w && w->state == WARP_PAUSED && w->group_count) w->spinning = w->needs_reset = true;
  }
}

bool block_is_unchanged(Block *block) {
  const IrProgram *program = &block->kernel->program;
  uint64_t state = block->living, before = block->fingerprint;
  block->fingerprint = 0;
  if (block->has_read_clock) return false; // time alone may release it
  state = fingerprint(state, block->shared, shared_size(block->launch));
  for (unsigned i = 0; i < MAX_WARPS; i++) {
    const Warp *w = block->warps[i];
    if (!w) continue;
    size_t stack = (size_t)w->frame->base + w->frame->function->frame_bytes;
    state = fingerprint(mix_bits(state, w->alive), w->registers, program->register_bytes);
    if (block->native)
      state = fingerprint(state, warp_scalars(w), block->native->warp_words * sizeof(u64));
    state = fingerprint(state, w->stack, stack * WARP_LANES);
    // The polled values count too, since a later result may have overwritten their registers.
    for (unsigned slot = 0; slot < POLL_SLOTS; slot++)
      state = mix_bits(state, w->polls[slot].signature);
  }
  block->fingerprint = state;
  return state == before;
}

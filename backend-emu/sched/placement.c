// Places a launch's blocks on the emulated device, and picks the one that runs next.
//
// Blocks are placed in groups. All of a group's blocks become resident at once, and only when the
// device has room for them all, so they can wait for each other. A new group is placed when no
// resident block is left to run, or when one spins.
//
// Groups of one block are handed out in batches: a worker runs a range of blocks one after the
// other in a single Block record, which takes a single place on the device.
#include "backend-emu/exec/fault.h"
#include "backend-emu/exec/handlers.h"
#include "backend-emu/sched/scheduler.h"

// What a batch should take, times the number of workers, since they all take theirs under one lock.
#define BATCH_TIME (100 * MICROSECOND)
#define LEAST_BATCH_TIME (4 * MICROSECOND) // or taking it would cost more than the balance is worth

enum {
  LARGEST_BATCH = 1024,
  SAMPLE_FRACTION = 8,          // of a small launch, which runs first to test the forecast
  TURNS_BEFORE_YIELDING = 1024, // for a block that may be waiting in a way that nothing shows
};

void placement_begin(ScheduledLaunch *scheduled) {
  uint64_t blocks = scheduled->block_time ? BATCH_TIME / scheduled->block_time : 0;
  scheduled->batch = blocks < 1 ? 1 : blocks < LARGEST_BATCH ? blocks : LARGEST_BATCH;
}

static bool can_place_group(const ScheduledLaunch *scheduled) {
  const Launch *launch = scheduled->launch;
  return scheduled->next_block < launch->block_count &&
         (!scheduled->resident ||
          scheduled->resident + launch->group_blocks <= launch->spec.resident_blocks);
}

bool placement_has_work(const ScheduledLaunch *scheduled) {
  return scheduled->launch->status == EXEC_OK && !(scheduled->is_small && scheduled->workers) &&
         (scheduled->suspended || can_place_group(scheduled));
}

static void queue_first(ScheduledLaunch *scheduled, Block *block) {
  if (!(block->next = scheduled->suspended)) scheduled->last_suspended = block;
  scheduled->suspended = block;
}

static void queue_last(ScheduledLaunch *scheduled, Block *block) {
  block->next = NULL;
  *(scheduled->suspended ? &scheduled->last_suspended->next : &scheduled->suspended) = block;
  scheduled->last_suspended = block;
}

// Makes a range of blocks resident, as the next to run. Without memory, it fails the launch.
static bool place_range(ScheduledLaunch *scheduled, uint64_t first, uint64_t end) {
  Launch *launch = scheduled->launch;
  Block *block = scheduled->spare_blocks;
  if (block) {
    scheduled->spare_blocks = block->next;
  } else if (!(block = block_create(launch))) {
    if (launch_fail(launch, EXEC_OUT_OF_MEMORY))
      message(MESSAGE_ERROR, "no memory is left for a block of kernel '%s'",
              launch->spec.kernel->info.plain_name);
    return false;
  }
  block->number = first;
  block->end = end;
  scheduled->resident++;
  queue_first(scheduled, block);
  return true;
}

static bool place_group(ScheduledLaunch *scheduled) {
  uint64_t first = scheduled->next_block;
  scheduled->next_block += scheduled->launch->group_blocks;
  for (uint64_t end = scheduled->next_block; end > first; end--)
    if (!place_range(scheduled, end - 1, end)) return false;
  return true;
}

// Batches shrink towards the end of the launch, so that the workers finish together.
static uint64_t batch_size(const ScheduledLaunch *scheduled, uint64_t left) {
  if (scheduled->is_small) return scheduled->next_block ? left : left / SAMPLE_FRACTION + 1;
  uint64_t size = left / (4ULL * scheduler.worker_limit) + 1;
  if (scheduled->finished_blocks && size * scheduled->block_time < LEAST_BATCH_TIME)
    size = LEAST_BATCH_TIME / scheduled->block_time;
  return size < scheduled->batch ? size : scheduled->batch;
}

static bool place_batch(ScheduledLaunch *scheduled) {
  uint64_t first = scheduled->next_block, left = scheduled->launch->block_count - first;
  uint64_t size = batch_size(scheduled, left);
  if (scheduler.is_repeatable) size = admission_batch_size(scheduled, size);
  uint64_t end = first + (size < left ? size : left);
  atomic_store_explicit(&scheduled->next_block, end, memory_order_relaxed);
  return place_range(scheduled, first, end);
}

Block *placement_take(ScheduledLaunch *scheduled) {
  const Block *next = scheduled->suspended;
  // A resident block that has yet to start comes before any new group.
  if (!next || (next->started && scheduled->wants_new_group && can_place_group(scheduled))) {
    bool placed =
        scheduled->launch->group_blocks > 1 ? place_group(scheduled) : place_batch(scheduled);
    if (!placed || !scheduled->suspended) return NULL;
  }
  Block *block = scheduled->suspended;
  scheduled->suspended = block->next;
  if (!block->started) scheduled->wants_new_group = false;
  return block;
}

// The block's memory then stays with the worker that used it, and not with the last to finish.
void placement_drop_if_spent(TurnReport *turn) {
  const ScheduledLaunch *scheduled = turn->scheduled;
  if (turn->outcome != BLOCK_FINISHED || exec_observer ||
      scheduled->next_block < scheduled->launch->block_count)
    return;
  block_destroy(turn->block);
  turn->block = NULL;
}

static void retire(ScheduledLaunch *scheduled, const TurnReport *turn) {
  if (turn->block) {
    turn->block->next = scheduled->spare_blocks;
    scheduled->spare_blocks = turn->block;
  }
  scheduled->resident--;
  uint64_t time = (turn->ended - turn->began) / scheduler.worker_limit;
  if (time < BATCH_TIME && scheduled->batch < LARGEST_BATCH && !scheduled->suspended)
    scheduled->batch *= 2;
  if (time > 4 * BATCH_TIME && scheduled->batch > 1) scheduled->batch /= 2;
}

// The blocks behind it in its batch must not wait for it, since it may be waiting for them.
static void yield(ScheduledLaunch *scheduled, Block *block) {
  if (block->end > block->number + 1) place_range(scheduled, block->number + 1, block->end);
  block->end = block->number + 1;
  scheduled->batch = 1;
  scheduled->wants_new_group = true;
  queue_last(scheduled, block);
}

void placement_give_back(const TurnReport *turn) {
  ScheduledLaunch *scheduled = turn->scheduled;
  Block *block = turn->block;
  scheduled->finished_blocks += turn->finished_blocks;
  if (turn->outcome == BLOCK_FINISHED) {
    retire(scheduled, turn);
    return;
  }
  // A batch was meant to be quick, so the rest of a slow one is taken back where that is possible.
  // In a repeatable run it always is, and must be, since a batch's size depends on real time.
  if (block->end > block->number + 1 && block->end == scheduled->next_block) {
    scheduled->next_block = block->end = block->number + 1;
    scheduled->batch = 1;
  }
  if (turn->waits || ++block->long_turns % TURNS_BEFORE_YIELDING == 0)
    yield(scheduled, block);
  else
    queue_first(scheduled, block);
}

static void destroy_blocks(Block *block) {
  while (block) {
    Block *next = block->next;
    block_destroy(block);
    block = next;
  }
}

void placement_free(ScheduledLaunch *scheduled) {
  observer_enter();
  destroy_blocks(scheduled->suspended);
  destroy_blocks(scheduled->spare_blocks);
  observer_leave();
}

#include "tools/watch/pair.h"

#include "tools/check/check.h"

static const Tool *other;

#define CHECKER (check_tool.observer)
#define OTHER (other->observer)

// The other tool hears first, so that it knows the event by the time that a finding comes.
#define TO_BOTH(callback, parameters, ...)                                                         \
  static void both_##callback parameters {                                                         \
    if (OTHER.callback) OTHER.callback(__VA_ARGS__);                                               \
    CHECKER.callback(__VA_ARGS__);                                                                 \
  }

// clang-format off
TO_BOTH(host, (const HostEvent *event), event)
TO_BOTH(block_end, (WatchedBlock *block), block)
TO_BOTH(launch_end, (WatchedLaunch *launch, ExecStatus status), launch, status)
TO_BOTH(access, (const AccessEvent *event), event)
TO_BOTH(barrier, (const WarpEvent *event, uint32_t number), event, number)
TO_BOTH(barrier_release, (WatchedBlock *block, uint32_t number), block, number)
TO_BOTH(warp_sync, (const WarpEvent *event, const uint32_t masks[WARP_LANES]), event, masks)
// clang-format on

static bool both_launch_begin(WatchedLaunch *launch) {
  return (!OTHER.launch_begin || OTHER.launch_begin(launch)) && CHECKER.launch_begin(launch);
}

static bool both_block_begin(WatchedBlock *block) {
  return (!OTHER.block_begin || OTHER.block_begin(block)) && CHECKER.block_begin(block);
}

static bool start(void) { return check_tool.start() && (!other->start || other->start()); }

const Tool *pair_with_checker(const Tool *tool) {
  static Tool pair;
  other = tool;
  checker_accompany(tool);
  pair = *tool;
  pair.start = start;
  Observer *both = &pair.observer;
  both->thread_safe = false;
  both->host = both_host;
  both->launch_begin = both_launch_begin;
  both->block_begin = both_block_begin;
  both->block_end = both_block_end;
  both->launch_end = both_launch_end;
  both->access = both_access;
  both->barrier = both_barrier;
  both->barrier_release = both_barrier_release;
  both->warp_sync = both_warp_sync;
  // No other tool listens to these.
  both->warp_release = CHECKER.warp_release;
  both->shuffle = CHECKER.shuffle;
  both->fence = CHECKER.fence;
  both->heap_allocation = CHECKER.heap_allocation;
  both->heap_free = CHECKER.heap_free;
  both->operation = CHECKER.operation;
  return &pair;
}

// Expects a launch to take as long for each warp as its kernel's last launches did. That tells how
// many workers are worth waking, and how large the first batches can be. It changes only the speed.
//
// A launch that is wrongly taken for small loses its parallelism, so the forecast rises at once and
// falls slowly, and each turn corrects it.
#include "backend-emu/sched/scheduler.h"

#define SMALL_LAUNCH_TIME (20 * MICROSECOND)
#define OUTLIER_TIME (3 * SMALL_LAUNCH_TIME)
#define DECAY 0.75F

static float time_of(const ScheduledLaunch *scheduled, uint64_t blocks) {
  return (float)scheduled->block_time * (float)blocks;
}

void forecast_begin(ScheduledLaunch *scheduled) {
  const Launch *launch = scheduled->launch;
  float warp_time = launch->spec.kernel->warp_time;
  if (warp_time == 0) return;
  scheduled->block_time = (uint64_t)(warp_time * (float)launch->warp_count) + 1;
  float time = time_of(scheduled, launch->block_count);
  scheduled->is_small = time < (float)SMALL_LAUNCH_TIME && launch->group_blocks == 1;
  scheduled->fills_cores = scheduler.worker_limit >= scheduler.cores &&
                           launch->block_count >= scheduler.cores &&
                           time > (float)(HOST_SPIN_TIME * scheduler.cores);
  if (scheduled->fills_cores) scheduler.core_filling_launches++;
}

void forecast_note_turn(const TurnReport *turn) {
  ScheduledLaunch *scheduled = turn->scheduled;
  uint64_t finished = scheduled->finished_blocks;
  scheduled->busy_time += turn->ended - turn->began;
  if (finished) scheduled->block_time = scheduled->busy_time / finished + 1;
  // The first turn has also made the warps, and so overstates the rest.
  if (turn->outcome != BLOCK_FINISHED ||
      time_of(scheduled, scheduled->launch->block_count - finished) >
          (float)(4 * SMALL_LAUNCH_TIME))
    scheduled->is_small = false;
}

// The kernel is written only for a real change, since the program's threads read it too.
void forecast_end(const ScheduledLaunch *scheduled) {
  const Launch *launch = scheduled->launch;
  if (scheduled->fills_cores) scheduler.core_filling_launches--;
  float expected = launch->spec.kernel->warp_time;
  float seen = (float)scheduled->block_time / (float)launch->warp_count;
  // One slow launch among small ones may only have lost its core, so it is soon forgotten.
  float warps = (float)launch->block_count * (float)launch->warp_count;
  if (expected > 0 && expected * warps < (float)SMALL_LAUNCH_TIME &&
      seen * warps > (float)OUTLIER_TIME)
    seen = (float)OUTLIER_TIME / warps;
  if (seen * DECAY > expected)
    launch->spec.kernel->warp_time = seen;
  else if (seen < expected * DECAY)
    launch->spec.kernel->warp_time = expected * DECAY;
}

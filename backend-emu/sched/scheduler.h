// What the scheduler's files share. One lock guards all of it, and every function here is called
// with that lock held unless it says otherwise.
#ifndef CUEMU_SCHED_SCHEDULER_H
#define CUEMU_SCHED_SCHEDULER_H

#include <pthread.h>

#include "backend-emu/exec/block.h"
#include "backend-emu/exec/locking.h"
#include "backend-emu/sched/sched.h"
#include "support/os.h"

// A launch, and where its blocks are.
typedef struct ScheduledLaunch {
  Launch *launch;
  _Atomic uint64_t started_at;          // in real time, plus the time that it was held up
  struct ScheduledLaunch *next, **link; // `link` points to the pointer to this launch
  uint32_t workers;                     // that are running a turn of it

  // forecast.c
  uint64_t busy_time;  // of all its turns
  uint64_t block_time; // what a block is expected to take; 0 if that is unknown
  bool is_small;       // a second worker would cost more than it saves
  bool fills_cores;    // for longer than the host would spin

  // placement.c
  _Atomic uint64_t next_block; // a worker may read it without the lock
  uint64_t finished_blocks;
  uint64_t batch;    // how many blocks to hand to a worker at once
  uint32_t resident; // Block records in use; each takes one place on the emulated device
  Block *suspended, *last_suspended, *spare_blocks;
  bool wants_new_group; // a block spins, perhaps for one that has not started
} ScheduledLaunch;

// What happened when a worker ran a block, or a batch of them.
typedef struct {
  ScheduledLaunch *scheduled;
  Block *block; // null if the worker has destroyed it
  BlockOutcome outcome;
  uint64_t started_blocks, finished_blocks;
  uint64_t began, ended, launch_age; // in real time
  bool unchanged;                    // the block's threads are exactly as after its last turn
  bool waits;                        // the block spins, sleeps or is in a loop that changes nothing
} TurnReport;

static inline bool turn_only_waited(const TurnReport *turn) {
  return turn->waits && !turn->started_blocks;
}

// What one thread polls or only reads is kept apart from what another writes.
enum { CACHE_LINE = 64 };

typedef struct {
  pthread_mutex_t lock;
  ScheduledLaunch *launches, **last_link; // the first is served next
  unsigned unfinished;                    // those, and any whose `finished` has yet to return

  // Set by scheduler_configure, and read without the lock.
  _Alignas(CACHE_LINE) unsigned worker_limit;
  unsigned cores;
  unsigned spare_threads; // that may run blocks ahead for the one worker
  bool is_repeatable, keeps_host_in_step, poisons;
  uint64_t timeout;

  // Used without the lock.
  _Alignas(CACHE_LINE) atomic_uint core_filling_launches;
  atomic_uint waiting_hosts;    // threads that sleep until the device has done something
  atomic_uint host_work;        // copies and host functions under way
  atomic_uint waiting_for_code; // workers that wait for a compiler
} Scheduler;

extern Scheduler scheduler;

static inline void scheduler_lock(void) { lock_soon(&scheduler.lock); }
static inline void scheduler_unlock(void) { pthread_mutex_unlock(&scheduler.lock); }

// spin.c; without the lock
// Returns when the wait is over, or after `longest` nanoseconds.
void spin_until(bool (*is_over)(const void *subject), const void *subject, uint64_t longest);

// forecast.c
void forecast_begin(ScheduledLaunch *scheduled);
void forecast_note_turn(const TurnReport *turn);
void forecast_end(const ScheduledLaunch *scheduled);

// workers.c
// Reads the settings on the first call. It needs no lock.
void scheduler_configure(void);
// Has a worker look for work. Returns false if there is none, and none can be started.
bool workers_summon(void);
// A worker sleeps until it is summoned, or for a millisecond. Returns whether the time ran out.
bool worker_doze(void);
// It needs no lock.
void sleep_for(uint64_t nanoseconds);

// What every thread that runs blocks does first.
void worker_prepare_thread(void);

// lookahead.c; without the lock
void lookahead_prepare(Launch *launch);
void lookahead_finish(Launch *launch);

// placement.c
void placement_begin(ScheduledLaunch *scheduled);
bool placement_has_work(const ScheduledLaunch *scheduled);
// The block or batch to run next. Null if the launch has failed.
Block *placement_take(ScheduledLaunch *scheduled);
// Without the lock, after a turn. Destroys the block if the launch has no further use for it.
void placement_drop_if_spent(TurnReport *turn);
void placement_give_back(const TurnReport *turn);
// Without the lock, once no worker can reach the launch.
void placement_free(ScheduledLaunch *scheduled);

// turn.c; without the lock
TurnReport turn_run(ScheduledLaunch *scheduled, Block *block);

// choices.c; without the lock
void choices_configure(void);
void choices_prepare(Launch *launch);

// clock.c; the last two are for the one worker, without the lock
VirtualClock *clock_for_launch(void);
void clock_note_idle(void);
// Whether real time has got ahead of the kernels that wait on the clock.
bool clock_is_behind(void);
// Sleeps if the clock has got ahead of real time. Returns whether the turn waited on the clock.
bool clock_keep_pace(const TurnReport *turn);
void clock_wait_for_real_time(void);

// admission.c; for a repeatable run only
// Whether the worker may run a turn now. If not, this has started a job or has waited, with the
// lock released, and is to be asked again.
bool admission_allows_turn(void);
uint64_t admission_batch_size(const ScheduledLaunch *scheduled, uint64_t proposed);
void admission_note_turn(const TurnReport *turn);
void admission_note_launch_end(void);
// Whether a job or a launch can go on without the host.
bool admission_is_busy(void);
// The host polls. Returns for how many milliseconds the device may now have to catch up.
unsigned admission_note_poll(void);

// host.c
// Most waits are for small kernels, and are over before a sleeping thread could be woken.
#define HOST_SPIN_TIME (200 * MICROSECOND)
bool host_is_waiting(void);

// The scheduler's clients, which hear of each turn. Those that may sleep do so without the lock.
void timeout_note_turn(const TurnReport *turn); // without the lock
void deadlock_note_turn(const TurnReport *turn);
// Whether nothing has changed for so long that workers may as well rest. It needs no lock.
bool deadlock_is_suspected(void);
void progress_note_turn(const TurnReport *turn);
void progress_note_launch_end(const ScheduledLaunch *scheduled);

#endif

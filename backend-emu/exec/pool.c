// A worker takes a batch of blocks from each launch in turn. A block that spins is suspended, and
// makes room for a new one up to what the emulated device could hold, so blocks and kernels that
// wait for each other get on as they would on a GPU, with any number of workers.
#include "backend-emu/exec/pool.h"

#include <fenv.h>
#include <inttypes.h>
#include <sched.h>
#include <stdio.h>
#include <time.h>

#include "backend-emu/exec/block.h"
#include "backend-emu/exec/context.h"
#include "backend-emu/exec/engine.h"
#include "backend-emu/exec/fault.h"
#include "backend-emu/exec/handlers.h"
#include "support/c_locale.h"
#include "support/os.h"
#include "support/settings.h"

#define MICROSECOND 1000ULL
#define MILLISECOND 1000000ULL
#define SECOND 1000000000ULL

#define BATCH_TIME                                                                                 \
  (100 * MICROSECOND) // for each worker, since all take their batches under one lock
#define SAMPLE_TIME (2 * MILLISECOND)      // less of a launch tells little about the rest
#define IDLE_SPIN_TIME (200 * MICROSECOND) // waking a thread costs more than a small launch
#define WATCH_AFTER (20 * MILLISECOND)     // younger launches are not examined for deadlock
#define LONGEST_SAMPLE (50 * MILLISECOND)  // a longer gap means that the process was stopped
#define DEADLOCK_AFTER (2 * SECOND)
#define DEADLOCK_ON_HOST_AFTER (10 * SECOND) // another process may yet write the memory
#define PROGRESS_AFTER (2 * SECOND)
#define PROGRESS_EVERY (250 * MILLISECOND)

enum { LARGEST_BATCH = 1024, MOST_WORKERS = 1024, TURNS_BEFORE_YIELDING = 1024 };
enum { LONGEST_SPIN = 256 }; // turns

// Each half of the wait for a deadlock ends with a look at the host's threads. One look would miss
// a thread that has just released the kernel and ended.
typedef struct {
  uint64_t samples, looked_at; // since the last look; the stalled time at that look
  unsigned looks, hopeless_looks;
} Stall;

static struct {
  pthread_mutex_t lock;
  pthread_cond_t work_arrived;
  Launch *launches, **last_link; // the next to be served first
  unsigned limit, started, sleeping, watching;
  uint64_t timeout;
  atomic_uint submissions, waiting_hosts, waiting_for_code;
  atomic_uint unfinished, spinning_turns; // launches; turns in a row

  // Since anything last changed in any launch.
  _Atomic uint64_t stalled_time;
  uint64_t sampled_at;
  Stall stall;
  uint64_t progress_shown_at;
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER,
          .work_arrived = PTHREAD_COND_INITIALIZER,
          .last_link = &pool.launches};

void exec_host_wait_begin(void) { pool.waiting_hosts++; }
void exec_host_wait_end(void) { pool.waiting_hosts--; }

bool exec_is_getting_on(void) { return pool.unfinished && pool.spinning_turns < LONGEST_SPIN; }

static void *work(void *unused);

static bool can_start_block(const Launch *launch) {
  return launch->next_block < launch->block_count &&
         (launch->resident < launch->spec.resident_blocks || !launch->resident ||
          launch->spec.cooperative);
}

static bool has_work(const Launch *launch) {
  return launch->status == EXEC_OK && (launch->suspended || can_start_block(launch));
}

static void summon_worker(void) {
  pool.submissions++;
  if (pool.watching) return;
  if (pool.sleeping)
    pthread_cond_signal(&pool.work_arrived);
  else if (pool.started < pool.limit && os_start_thread(work, NULL))
    pool.started++;
}

static void append_launch(Launch *launch) {
  launch->next = NULL;
  launch->link = pool.last_link;
  *launch->link = launch;
  pool.last_link = &launch->next;
}

static void remove_launch(const Launch *launch) {
  *launch->link = launch->next;
  *(launch->next ? &launch->next->link : &pool.last_link) = launch->link;
}

bool pool_submit(Launch *launch) {
  pthread_mutex_lock(&pool.lock);
  if (!pool.limit) {
    uint64_t asked = setting_number(SETTING_THREADS);
    pool.limit = !asked ? os_usable_cpus() : asked < MOST_WORKERS ? (unsigned)asked : MOST_WORKERS;
    if (exec_observer && !exec_observer->thread_safe) pool.limit = 1;
    pool.timeout = setting_number(SETTING_TIMEOUT);
  }
  summon_worker();
  bool accepted = pool.started > 0;
  launch->batch = 1;
  pool.unfinished += accepted;
  pool.spinning_turns = 0;
  if (accepted) append_launch(launch);
  pthread_mutex_unlock(&pool.lock);
  return accepted;
}

static void suspend(Launch *launch, Block *block, bool first) {
  block->next = first ? launch->suspended : NULL;
  if (!launch->suspended || first)
    launch->suspended = block;
  else
    launch->last_suspended->next = block;
  if (!block->next) launch->last_suspended = block;
}

static Block *block_for_range(Launch *launch, uint64_t first, uint64_t end) {
  Block *block = launch->spare_blocks;
  if (block) {
    launch->spare_blocks = block->next;
  } else if (!(block = block_create(launch))) {
    if (launch_fail(launch, EXEC_OUT_OF_MEMORY))
      message(MESSAGE_ERROR, "no memory is left for a block of kernel '%s'",
              launch->spec.kernel->info.plain_name);
    return NULL;
  }
  block->number = first;
  block->end = end;
  launch->resident++;
  return block;
}

static Block *take_block(Launch *launch) {
  if (launch->suspended && !(launch->wants_new_block && can_start_block(launch))) {
    Block *block = launch->suspended;
    launch->suspended = block->next;
    return block;
  }
  // Batches shrink towards the end, so that the workers finish together.
  uint64_t first = launch->next_block,
           share = (launch->block_count - first) / (4ULL * pool.limit) + 1;
  launch->next_block += launch->batch < share ? launch->batch : share;
  launch->wants_new_block = false;
  return block_for_range(launch, first, launch->next_block);
}

// The blocks behind it in its batch must not wait for it: it may be waiting for them.
static void set_aside_spinning(Launch *launch, Block *block) {
  Block *rest = block->end > block->number + 1
                    ? block_for_range(launch, block->number + 1, block->end)
                    : NULL;
  if (rest) suspend(launch, rest, true);
  block->end = block->number + 1;
  launch->batch = 1;
  launch->wants_new_block = !rest;
  suspend(launch, block, false);
}

typedef struct {
  BlockOutcome outcome;
  bool unchanged;
  uint64_t finished_blocks, began, ended;
} Turn;

// Waiting for a compiler is no part of a kernel's time, and no deadlock.
static const Native *wait_for_code(Launch *launch, const Engine *engine) {
  uint64_t started_at = launch->started_at, began = os_nanoseconds();
  pool.waiting_for_code++;
  const Native *native = engine->find(launch);
  pool.waiting_for_code--;
  atomic_compare_exchange_strong(&launch->started_at, &started_at,
                                 started_at + os_nanoseconds() - began);
  return native;
}

static void look_for_code(Block *block, const Engine *engine) {
  const Native *native =
      engine->waits ? wait_for_code(block->launch, engine) : engine->find(block->launch);
  if (native) block_adopt(block, native);
}

static void tell_engine(Launch *launch, const Turn *turn) {
  launch->interpreted_time += turn->ended - turn->began;
  launch->interpreted_blocks += turn->finished_blocks;
  uint64_t time = launch->interpreted_time, blocks = launch->interpreted_blocks;
  uint64_t running = launch->block_count < pool.limit ? launch->block_count : pool.limit;
  double expected = time < SAMPLE_TIME ? 0
                                       : (double)time / (double)(blocks + running) *
                                             (double)(launch->block_count - blocks);
  launch->spec.engine->note_interpreted(launch, turn->ended - turn->began,
                                        expected < 1e18 ? (uint64_t)expected : (uint64_t)1e18);
}

static Turn run_turn(Block *block) {
  Launch *launch = block->launch;
  if (launch->spec.kernel->context->cancelled) launch_fail(launch, EXEC_CANCELLED);
  const Engine *engine = launch->spec.engine;
  if (engine && !block->native) look_for_code(block, engine);
  Turn turn = {.finished_blocks = block->number, .began = os_nanoseconds()};
  observer_enter();
  turn.outcome = block_run(block);
  turn.finished_blocks = block->number - turn.finished_blocks;
  turn.ended = os_nanoseconds();
  uint64_t started_at = launch->started_at,
           age = turn.ended > started_at ? turn.ended - started_at : 0;
  if (turn.outcome != BLOCK_FINISHED && age > WATCH_AFTER)
    turn.unchanged = block_is_unchanged(block);
  if (pool.timeout && age > pool.timeout) {
    char reason[128];
    snprintf(reason, sizeof reason, "stopped after running for longer than CUEMU_TIMEOUT, %g s",
             (double)pool.timeout / SECOND);
    fault_block(block, EXEC_TIMEOUT, reason);
  }
  observer_leave();
  if (engine && engine->note_interpreted && !block->native && !block->kernel->observer &&
      turn.outcome != BLOCK_SPINNING)
    tell_engine(launch, &turn);
  if (turn.unchanged && pool.stalled_time > WATCH_AFTER)
    nanosleep(&(struct timespec){.tv_nsec = 100 * MICROSECOND}, NULL);
  else if (turn.outcome == BLOCK_SPINNING)
    sched_yield();
  return turn;
}

static void fail_as_deadlocked(Block *block) {
  const Launch *launch = block->launch;
  bool first = launch->status == EXEC_OK;
  observer_enter();
  fault_block(block, EXEC_DEADLOCK,
              "deadlock: threads spin, and nothing is left that could release them");
  observer_leave();
  if (first && launch->next_block < launch->block_count)
    message(MESSAGE_DETAIL, "%" PRIu64 " blocks have not started: the device holds %u at a time",
            launch->block_count - launch->next_block, launch->spec.resident_blocks);
}

static bool is_time_to_look(void) {
  uint64_t waited = pool.stalled_time - pool.stall.looked_at;
  if (waited < DEADLOCK_AFTER / 2) return false;
  uint64_t resident = 0, patience = DEADLOCK_AFTER;
  for (const Launch *launch = pool.launches; launch; launch = launch->next) {
    resident += launch->resident;
    if (launch->polls_host_memory) patience = DEADLOCK_ON_HOST_AFTER;
  }
  return waited >= patience / 2 && pool.stall.samples >= 4 * resident;
}

// Threads that go round a loop and end up exactly as before can only be released by somebody else.
static void watch_for_deadlock(Block *block, const Turn *turn) {
  Stall *stall = &pool.stall;
  uint64_t gap = turn->ended > pool.sampled_at ? turn->ended - pool.sampled_at : 0;
  pool.sampled_at += gap;
  if (!turn->unchanged || !pool.waiting_hosts || pool.waiting_for_code) {
    if (pool.stalled_time) pool.stalled_time = 0;
    *stall = (Stall){0};
    return;
  }
  pool.stalled_time += gap < LONGEST_SAMPLE ? gap : LONGEST_SAMPLE;
  stall->samples++;
  if (stall->hopeless_looks < 2 && is_time_to_look()) {
    bool has_hope = os_other_threads() > pool.waiting_hosts;
    *stall =
        (Stall){0, pool.stalled_time, stall->looks + 1, has_hope ? 0 : stall->hopeless_looks + 1};
    if (has_hope && stall->looks == 2) note_spinning_block(block);
  }
  if (stall->hopeless_looks == 2) fail_as_deadlocked(block);
}

static void show_progress(const Launch *launch, uint64_t now) {
  if (now < launch->started_at + PROGRESS_AFTER || now < pool.progress_shown_at + PROGRESS_EVERY)
    return;
  char line[160];
  snprintf(line, sizeof line, "kernel '%.32s': %" PRIu64 " of %" PRIu64 " blocks, %" PRIu64 " s",
           launch->spec.kernel->info.plain_name, launch->finished_blocks, launch->block_count,
           (uint64_t)((now - launch->started_at) / SECOND));
  message_progress(line);
  pool.progress_shown_at = now;
}

static void give_back(Launch *launch, Block *block, const Turn *turn) {
  launch->finished_blocks += turn->finished_blocks;
  watch_for_deadlock(block, turn);
  if (!exec_observer || !exec_observer->interactive) show_progress(launch, turn->ended);
  bool spun = !turn->finished_blocks && (turn->outcome == BLOCK_SPINNING || turn->unchanged);
  pool.spinning_turns = spun ? pool.spinning_turns + 1 : 0;
  if (turn->outcome == BLOCK_FINISHED) {
    block->next = launch->spare_blocks;
    launch->spare_blocks = block;
    launch->resident--;
    uint64_t time = (turn->ended - turn->began) / pool.limit;
    if (time < BATCH_TIME && launch->batch < LARGEST_BATCH && !launch->suspended)
      launch->batch *= 2;
    if (time > 4 * BATCH_TIME && launch->batch > 1) launch->batch /= 2;
  } else if (turn->outcome == BLOCK_SPINNING || turn->unchanged ||
             ++block->long_turns % TURNS_BEFORE_YIELDING == 0) {
    set_aside_spinning(launch, block);
  } else {
    suspend(launch, block, true);
  }
}

static bool is_over(const Launch *launch) {
  return !launch->workers &&
         (launch->status != EXEC_OK || launch->finished_blocks == launch->block_count);
}

static Launch *launch_with_work(void) {
  Launch *launch = pool.launches;
  while (launch && !has_work(launch)) launch = launch->next;
  return launch;
}

// Called with the lock held, which it lets go while blocks run.
static void serve(Launch *launch) {
  remove_launch(launch);
  append_launch(launch);
  Block *block = take_block(launch);
  if (block) {
    if (launch_with_work()) summon_worker();
    launch->workers++;
    pthread_mutex_unlock(&pool.lock);
    Turn turn = run_turn(block);
    pthread_mutex_lock(&pool.lock);
    launch->workers--;
    give_back(launch, block, &turn);
  }
  if (!is_over(launch)) return;
  remove_launch(launch);
  if (pool.progress_shown_at > launch->started_at) message_progress(NULL);
  // This worker will look for more, so a launch that the callback starts needs no other.
  pool.watching++;
  pthread_mutex_unlock(&pool.lock);
  launch_finish(launch);
  pool.unfinished--;
  pthread_mutex_lock(&pool.lock);
  pool.watching--;
}

// One idle worker watches for a while before it sleeps.
static void wait_for_work(void) {
  if (!pool.watching) {
    unsigned seen = pool.submissions;
    pool.watching++;
    pthread_mutex_unlock(&pool.lock);
    uint64_t deadline = os_nanoseconds() + IDLE_SPIN_TIME;
    while (pool.submissions == seen && os_nanoseconds() < deadline) sched_yield();
    // The submitter still holds the lock, and blocking on it would mean being woken after all.
    while (pthread_mutex_trylock(&pool.lock) != 0) sched_yield();
    pool.watching--;
    if (pool.submissions != seen || launch_with_work()) return;
  }
  pool.sleeping++;
  pthread_cond_wait(&pool.work_arrived, &pool.lock);
  pool.sleeping--;
}

static void *work(void *unused) {
  fesetenv(FE_DFL_ENV); // a thread inherits its creator's
  use_c_locale();
  pthread_mutex_lock(&pool.lock);
  for (;;) {
    Launch *launch = launch_with_work();
    if (launch)
      serve(launch);
    else
      wait_for_work();
  }
  return unused;
}

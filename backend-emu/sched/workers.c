// The worker threads. Each takes the first launch that has work, moves it to the back of the list,
// and runs one turn of it.
#include <errno.h>
#include <fenv.h>
#include <time.h>

#include "backend-emu/exec/handlers.h"
#include "backend-emu/exec/launch.h"
#include "backend-emu/exec/recycler.h"
#include "backend-emu/sched/scheduler.h"
#include "support/c_locale.h"
#include "support/os.h"
#include "support/settings.h"

#define IDLE_SPIN_TIME (200 * MICROSECOND) // waking a thread costs more than a small launch

enum { MOST_WORKERS = 1024 };

Scheduler scheduler = {.lock = PTHREAD_MUTEX_INITIALIZER, .last_link = &scheduler.launches};

static struct {
  pthread_cond_t summoned;
  unsigned started, sleeping;
  unsigned watching; // those that will look for work without being woken
  Recycler records;  // of launches
  _Alignas(CACHE_LINE) atomic_uint summonses;
} workers = {.summoned = PTHREAD_COND_INITIALIZER};

static _Thread_local bool is_finishing; // this thread is a worker, in a launch's `finished`

static void lock_for_fork(void) {
  if (!observer_is_forking()) return;
  scheduler_lock();
  observer_enter();
}

static void unlock_after_fork(void) {
  if (observer_is_forking()) scheduler_unlock();
}

// The handler that is registered first runs last, which puts this one after the core's.
__attribute__((constructor)) static void watch_forks(void) {
  pthread_atfork(lock_for_fork, unlock_after_fork, unlock_after_fork);
}

static void read_settings(void) {
  uint64_t asked = setting_number(SETTING_THREADS);
  scheduler.cores = os_usable_cpus();
  if (!asked) asked = scheduler.cores;
  scheduler.keeps_host_in_step = exec_observer && !exec_observer->thread_safe;
  if (scheduler.keeps_host_in_step && exec_observer->keeper)
    scheduler.spare_threads = smaller(asked, MOST_WORKERS) - 1;
  if (scheduler.keeps_host_in_step) asked = 1;
  scheduler.worker_limit = asked < MOST_WORKERS ? (unsigned)asked : MOST_WORKERS;
  scheduler.is_repeatable = asked == 1;
  scheduler.timeout = setting_number(SETTING_TIMEOUT);
  scheduler.poisons = setting_number(SETTING_STRICT);
  choices_configure();
}

void scheduler_configure(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, read_settings);
}

bool sched_is_repeatable(void) {
  scheduler_configure();
  return scheduler.is_repeatable;
}

void sleep_for(uint64_t nanoseconds) {
  nanosleep(&(struct timespec){(time_t)(nanoseconds / SECOND), (long)(nanoseconds % SECOND)}, NULL);
}

static void *work(void *unused);

bool workers_summon(void) {
  workers.summonses++;
  if (workers.watching) return true;
  if (workers.sleeping)
    pthread_cond_signal(&workers.summoned);
  else if (workers.started < scheduler.worker_limit && os_start_thread(work, NULL))
    workers.started++;
  return workers.started > 0;
}

bool worker_doze(void) {
  struct timespec until;
  clock_gettime(CLOCK_REALTIME, &until);
  uint64_t nanoseconds = (uint64_t)until.tv_nsec + MILLISECOND;
  until = (struct timespec){until.tv_sec + (time_t)(nanoseconds / SECOND),
                            (long)(nanoseconds % SECOND)};
  workers.sleeping++;
  int error = pthread_cond_timedwait(&workers.summoned, &scheduler.lock, &until);
  workers.sleeping--;
  return error == ETIMEDOUT;
}

static void append_launch(ScheduledLaunch *scheduled) {
  scheduled->next = NULL;
  scheduled->link = scheduler.last_link;
  *scheduled->link = scheduled;
  scheduler.last_link = &scheduled->next;
}

static void remove_launch(const ScheduledLaunch *scheduled) {
  *scheduled->link = scheduled->next;
  *(scheduled->next ? &scheduled->next->link : &scheduler.last_link) = scheduled->link;
}

// A worker that starts a launch as it finishes another takes the new one itself, since the data are
// in its cache.
static bool submit(Launch *launch) {
  uint64_t now = os_nanoseconds();
  scheduler_lock();
  ScheduledLaunch *scheduled = recycler_take(&workers.records, sizeof *scheduled);
  bool accepted = scheduled && (is_finishing || workers_summon());
  if (accepted) {
    *scheduled = (ScheduledLaunch){.launch = launch, .started_at = now};
    if (scheduler.is_repeatable) launch->clock = clock_for_launch();
    forecast_begin(scheduled);
    placement_begin(scheduled);
    scheduler.unfinished++;
    append_launch(scheduled);
  } else {
    recycler_give(&workers.records, scheduled, sizeof *scheduled);
  }
  scheduler_unlock();
  return accepted;
}

ExecStatus sched_launch(const ExecLaunch *spec) {
  scheduler_configure();
  Launch *launch = launch_prepare(spec);
  if (!launch) return EXEC_OUT_OF_MEMORY;
  launch->poisons = scheduler.poisons;
  launch->has_one_worker = scheduler.worker_limit == 1;
  choices_prepare(launch);
  lookahead_prepare(launch);
  if (submit(launch)) return EXEC_OK;
  launch_discard(launch);
  return EXEC_OUT_OF_MEMORY;
}

void sched_release_memory(void) {
  scheduler_lock();
  recycler_empty(&workers.records);
  scheduler_unlock();
  launches_release_memory();
}

static ScheduledLaunch *launch_with_work(void) {
  ScheduledLaunch *scheduled = scheduler.launches;
  while (scheduled && !placement_has_work(scheduled)) scheduled = scheduled->next;
  return scheduled;
}

static void take_turn(ScheduledLaunch *scheduled, Block *block) {
  scheduled->workers++;
  if (launch_with_work()) workers_summon();
  scheduler_unlock();
  TurnReport turn = turn_run(scheduled, block);
  placement_drop_if_spent(&turn);
  scheduler_lock();
  scheduled->workers--;
  deadlock_note_turn(&turn);
  placement_give_back(&turn);
  forecast_note_turn(&turn);
  progress_note_turn(&turn);
  if (scheduler.is_repeatable) admission_note_turn(&turn);
}

static bool is_over(const ScheduledLaunch *scheduled) {
  const Launch *launch = scheduled->launch;
  return !scheduled->workers &&
         (launch->status != EXEC_OK || scheduled->finished_blocks == launch->block_count);
}

static void finish(ScheduledLaunch *scheduled) {
  remove_launch(scheduled);
  forecast_end(scheduled);
  progress_note_launch_end(scheduled);
  // This worker will look for more work, so a launch that the callback starts needs no other.
  workers.watching++;
  ScheduledLaunch ended = *scheduled;
  recycler_give(&workers.records, scheduled, sizeof *scheduled);
  scheduler_unlock();
  if (scheduler.is_repeatable) clock_wait_for_real_time();
  // The callback may wake the program, which should then find nothing of the launch left.
  lookahead_finish(ended.launch);
  placement_free(&ended);
  is_finishing = true;
  launch_finish(ended.launch);
  is_finishing = false;
  scheduler_lock();
  workers.watching--;
  scheduler.unfinished--;
  if (scheduler.is_repeatable) admission_note_launch_end();
}

static void serve(ScheduledLaunch *scheduled) {
  remove_launch(scheduled);
  append_launch(scheduled);
  Block *block = placement_take(scheduled);
  if (block) take_turn(scheduled, block);
  if (is_over(scheduled)) finish(scheduled);
}

static bool is_summoned(const void *seen) { return workers.summonses != *(const unsigned *)seen; }

// A worker watches for a while before it sleeps, if it got some of the last work or if no other is
// awake. So a run of launches keeps as many workers awake as it can use.
static void wait_for_work(bool has_worked) {
  if (has_worked || workers.sleeping + 1 == workers.started) {
    unsigned seen = workers.summonses;
    workers.watching++;
    scheduler_unlock();
    spin_until(is_summoned, &seen, IDLE_SPIN_TIME);
    scheduler_lock();
    workers.watching--;
    if (workers.summonses != seen || launch_with_work()) return;
  }
  workers.sleeping++;
  pthread_cond_wait(&workers.summoned, &scheduler.lock);
  workers.sleeping--;
}

void worker_prepare_thread(void) {
  fesetenv(FE_DFL_ENV); // a thread inherits its creator's floating-point modes
  use_c_locale();
}

static void *work(void *unused) {
  worker_prepare_thread();
  scheduler_lock();
  for (bool has_worked = false;;) {
    if (scheduler.is_repeatable && !admission_allows_turn()) continue;
    ScheduledLaunch *scheduled = launch_with_work();
    if (scheduled)
      serve(scheduled);
    else
      wait_for_work(has_worked);
    has_worked = scheduled;
  }
  return unused;
}

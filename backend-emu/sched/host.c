// How the program's threads wait for the device.
#include <sched.h>

#include "backend-emu/sched/scheduler.h"
#include "support/os.h"

#define SHORT_SLEEP (100 * MICROSECOND)

enum { YIELDS_BEFORE_SLEEPING = 200, SHORT_SLEEPS = 200 };

static SchedWait *waits; // kept in a repeatable run only

// A wait stops counting the moment that it is over, however late its thread wakes.
bool host_is_waiting(void) {
  const SchedWait *wait = waits;
  while (wait && wait->is_over(wait)) wait = wait->next;
  return wait;
}

static bool should_stop_spinning(const void *subject) {
  const SchedWait *wait = subject;
  return wait->is_over(wait) || scheduler.core_filling_launches;
}

void sched_wait_begin(SchedWait *wait) {
  if (sched_is_repeatable()) {
    scheduler_lock();
    wait->next = waits;
    waits = wait;
    if (scheduler.launches) workers_summon();
    scheduler_unlock();
  }
  spin_until(should_stop_spinning, wait, HOST_SPIN_TIME);
  wait->is_counted = !wait->is_over(wait);
  if (wait->is_counted) scheduler.waiting_hosts++;
}

void sched_wait_end(SchedWait *wait) {
  if (wait->is_counted) scheduler.waiting_hosts--;
  if (!scheduler.is_repeatable) return;
  scheduler_lock();
  SchedWait **link = &waits;
  while (*link != wait) link = &(*link)->next;
  *link = wait->next;
  scheduler_unlock();
}

// The device gets back the time for which it was held, so that the answer is true to real time.
void sched_host_polls(void) {
  if (!sched_is_repeatable()) return;
  scheduler_lock();
  for (unsigned left = admission_note_poll();
       left && (scheduler.unfinished || admission_is_busy()) && clock_is_behind(); left--) {
    scheduler_unlock();
    sleep_for(MILLISECOND);
    scheduler_lock();
  }
  scheduler_unlock();
}

bool sched_host_is_ahead(void) {
  scheduler_configure();
  if (!scheduler.keeps_host_in_step) return false;
  scheduler_lock();
  bool is_busy = admission_is_busy();
  scheduler_unlock();
  return is_busy;
}

void sched_keep_host_in_step(void) {
  for (unsigned round = 0; sched_host_is_ahead(); round++)
    if (round < YIELDS_BEFORE_SLEEPING)
      sched_yield();
    else
      sleep_for(round < YIELDS_BEFORE_SLEEPING + SHORT_SLEEPS ? SHORT_SLEEP : MILLISECOND);
}

// Brief waits. To put a thread to sleep and wake it costs more than a small launch, so a thread
// that expects a short wait keeps its core, unless another thread needs that core.
#include <sched.h>

#include "backend-emu/sched/scheduler.h"

#define SWITCH_TIME (2 * MICROSECOND) // a longer yield has let another thread run
#define SLICE_TIME MILLISECOND        // and a longer one, a thread that does not yield in its turn
#define LONGEST_BUSY_SPIN (20 * MICROSECOND)
#define LONGEST_PENALTY (100 * MILLISECOND)

enum { POLLS_PER_YIELD = 32, MOST_FAILURES = 4, PENALTY_FACTOR = 32 };

// What this thread's yields have shown about its core.
static _Thread_local struct {
  bool is_shared;
  uint64_t is_busy_until;
  unsigned failures; // of its latest spins on a busy core; each halves the next
} core;

// A thread that yields to a busy one loses a whole time slice, whereas one that sleeps gets its
// core back when it is woken. So after such a loss, this thread sleeps rather than yields for a
// while.
static void yield_core(uint64_t now) {
  sched_yield();
  uint64_t lost = os_nanoseconds() - now, penalty = PENALTY_FACTOR * lost;
  core.is_shared = lost > SWITCH_TIME && lost < SLICE_TIME;
  if (penalty > LONGEST_PENALTY) penalty = LONGEST_PENALTY;
  if (lost >= SLICE_TIME) core.is_busy_until = now + lost + penalty;
}

void spin_until(bool (*is_over)(const void *subject), const void *subject, uint64_t longest) {
  for (uint64_t began = 0;;) {
    for (unsigned polls = core.is_shared ? 1 : POLLS_PER_YIELD; polls; polls--) {
      if (is_over(subject)) {
        core.failures = 0;
        return;
      }
      pause_cpu();
    }
    uint64_t now = os_nanoseconds();
    if (!began) began = now;
    if (now >= core.is_busy_until) {
      if (now - began >= longest) return;
      yield_core(now);
    } else if (now - began >= LONGEST_BUSY_SPIN >> core.failures) {
      core.failures += core.failures < MOST_FAILURES;
      return;
    }
  }
}

// Brief waits. To put a thread to sleep and wake it costs more than a small launch, so a thread
// that expects a short wait keeps its core, and yields now and then in case another needs it.
#include <sched.h>

#include "backend-emu/sched/scheduler.h"

#define SWITCH_TIME MICROSECOND // a longer yield has let another thread run

enum { POLLS_PER_YIELD = 32 };

// On a shared core, the thread that is waited for may be unable to run until this one yields.
void spin_until(bool (*is_over)(const void *subject), const void *subject, uint64_t longest) {
  static _Thread_local bool shares_core;
  for (uint64_t began = 0;;) {
    for (unsigned polls = shares_core ? 1 : POLLS_PER_YIELD; polls; polls--) {
      if (is_over(subject)) return;
      pause_cpu();
    }
    uint64_t now = os_nanoseconds();
    if (!began) began = now;
    if (now - began >= longest) return;
    sched_yield();
    shares_core = os_nanoseconds() - now > SWITCH_TIME;
  }
}

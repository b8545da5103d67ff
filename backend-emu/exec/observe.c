// The steps that report to an observer, which only a kernel's watched twin has.
#include <pthread.h>

#include "backend-emu/exec/handlers.h"

const Observer *exec_observer;

static pthread_mutex_t one_at_a_time = PTHREAD_MUTEX_INITIALIZER;

void observer_enter(void) {
  if (exec_observer && !exec_observer->thread_safe) pthread_mutex_lock(&one_at_a_time);
}

void observer_leave(void) {
  if (exec_observer && !exec_observer->thread_safe) pthread_mutex_unlock(&one_at_a_time);
}

void observe_host(const HostEvent *event) {
  if (!exec_observer || !exec_observer->host) return;
  observer_enter();
  exec_observer->host(event);
  observer_leave();
}

const Step *run_observe(Warp *w, const Step *step) {
  WarpEvent event = warp_event(w, step->op, w->active);
  if (exec_observer->stretch && step->op->stretch)
    exec_observer->stretch(&event, step->op->stretch);
  if (exec_observer->instruction) exec_observer->instruction(&event);
  return step + 1;
}

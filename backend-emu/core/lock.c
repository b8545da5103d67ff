// The core's one lock, and the sleep of threads that wait under it.
#include "backend-emu/core/core.h"
#include "backend-emu/exec/locking.h"

_Thread_local HostThread this_thread;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void core_lock(void) { lock_soon(&lock); }
void core_unlock(void) { pthread_mutex_unlock(&lock); }
void core_sleep(pthread_cond_t *condition) { pthread_cond_wait(condition, &lock); }

bool core_enter(void) {
  if (this_thread.is_inside) return false;
  this_thread.is_inside = true;
  core_lock();
  return true;
}

void core_leave(void) {
  core_unlock();
  this_thread.is_inside = false;
}

// Waits that are too brief to sleep through.
#ifndef CUEMU_EXEC_LOCKING_H
#define CUEMU_EXEC_LOCKING_H

#include <pthread.h>

static inline void pause_cpu(void) {
#if defined __x86_64__ || defined __i386__
  __builtin_ia32_pause();
#elif defined __aarch64__
  __asm__ volatile("isb");
#endif
}

// Takes a lock that is held more briefly than it takes to put a thread to sleep and wake it.
static inline void lock_soon(pthread_mutex_t *lock) {
  enum { TRIES = 64, PAUSES_PER_TRY = 4 };
  for (unsigned tries = 0; tries < TRIES; tries++) {
    if (pthread_mutex_trylock(lock) == 0) return;
    for (unsigned i = 0; i < PAUSES_PER_TRY; i++) pause_cpu();
  }
  pthread_mutex_lock(lock);
}

#endif

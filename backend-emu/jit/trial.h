// Finds out which of two ways to do a job is quicker, by trying both now and then. What is timed
// is the gap from one job to the next, so that nothing has to report a job's end.
#ifndef CUEMU_JIT_TRIAL_H
#define CUEMU_JIT_TRIAL_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

// What all workers have found. Zeroed, it knows nothing.
typedef struct {
  _Atomic uint64_t nanoseconds[2], jobs[2];
  atomic_bool second_wins;
} TrialScore;

// One worker's part. Zeroed, it is ready.
typedef struct {
  uint64_t began; // the job that is being timed, or 0
  pthread_t worker;
  uint32_t jobs;
  bool is_second;
} Trial;

bool trial_chooses_second(Trial *trial, TrialScore *score);

#endif

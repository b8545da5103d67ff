#include "backend-emu/jit/trial.h"

#include <time.h>

#include "backend-emu/exec/state.h"
#include "support/os.h"

enum {
  FIRST_TRIES = 64,  // of each way
  JOBS_PER_TRY = 64, // after those
  MOST_REMEMBERED = 1024,
};

// The thread's own time, which leaves out the spells in which another has its core.
static uint64_t processor_time(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return nanoseconds_of(now);
}

static void record(TrialScore *score, bool is_second, uint64_t nanoseconds) {
  score->nanoseconds[is_second] += nanoseconds;
  if (++score->jobs[is_second] >= MOST_REMEMBERED) {
    score->nanoseconds[is_second] = score->nanoseconds[is_second] / 2;
    score->jobs[is_second] = MOST_REMEMBERED / 2;
  }
  score->second_wins =
      score->nanoseconds[1] * score->jobs[0] < score->nanoseconds[0] * score->jobs[1];
}

// The choice of a try is pseudo-random, since the jobs may themselves alternate.
bool trial_chooses_second(Trial *trial, TrialScore *score) {
  if (trial->began && pthread_equal(trial->worker, pthread_self()))
    record(score, trial->is_second, processor_time() - trial->began);
  trial->began = 0;
  uint64_t chance = mix_bits(0, ++trial->jobs) >> 32;
  if (score->jobs[1] >= FIRST_TRIES && chance / 2 % JOBS_PER_TRY) return score->second_wins;
  trial->worker = pthread_self();
  trial->began = processor_time();
  return trial->is_second = chance % 2;
}

// usage: sweep once|after SCENARIO...   refuses each request in turn: it alone, or all from it on
//        sweep start                    runs one scenario under REFUSE; 3 if nothing was refused
//        sweep launches COUNT           fails unless they run in flat memory
#include <sys/wait.h>

#include "scenarios.h"
#include "shim.h"

enum { PATIENCE_SECONDS = 200, PAST_THE_LAST = 3, MORE_THAN_QUARANTINED = 600 };

// Freed allocations are remembered for a while, so a known set takes their place.
static long held_at_rest() {
  cudaDeviceSynchronize();
  EXPECT(!cudaDeviceReset());
  void *p;
  for (int i = 0; i < MORE_THAN_QUARANTINED; i++) EXPECT(!cudaMalloc(&p, 1));
  EXPECT(!cudaDeviceReset());
  return shim_live();
}

// Afterwards the same work must succeed, with no reset unless the device has stopped.
static int trial(const Scenario &scenario, long nth, bool and_all_after) {
  alarm(PATIENCE_SECONDS);
  shim_refuse(nth, and_all_after);
  bool succeeded = scenario.run();
  shim_refuse(0, false);
  EXPECT(succeeded || shim_refusals());
  if (cudaDeviceSynchronize()) EXPECT(!cudaDeviceReset());
  cudaGetLastError();
  EXPECT(scenario.run());
  long held = held_at_rest();
  if (!nth) EXPECT(scenario.run() && held_at_rest() == held);
  FILE *file = fopen("held", nth ? "r" : "w");
  long usual = held;
  EXPECT(file &&
         (nth ? fread(&usual, sizeof usual, 1, file) : fwrite(&held, sizeof held, 1, file)));
  fclose(file);
  EXPECT(held == usual);
  return nth && !shim_refusals() ? PAST_THE_LAST : 0;
}

// Each trial has a process of its own, in which nothing has been set up yet.
static bool sweep(const Scenario &scenario, bool and_all_after) {
  for (long nth = 0;; nth++) {
    int status = -1;
    pid_t child = fork();
    if (!child) _exit(trial(scenario, nth, and_all_after));
    waitpid(child, &status, 0);
    if (!status) continue;
    bool is_over = WIFEXITED(status) && WEXITSTATUS(status) == PAST_THE_LAST && nth > 1;
    if (is_over)
      fprintf(stderr, "swept %s: %ld requests\n", scenario.name, nth - 1);
    else
      fprintf(stderr, "FAILED: %s, request %ld, status %#x\n", scenario.name, nth, status);
    return is_over;
  }
}

// Returns how many blocks were held after the first launch.
static long count_by_launches(long count) {
  int *n;
  EXPECT(!cudaMallocManaged(&n, 4));
  add<<<1, 1>>>(n, 0);
  EXPECT(!cudaDeviceSynchronize());
  long held = shim_live();
  for (long i = 0; i < count; i++) add<<<1, 1>>>(n, 1);
  EXPECT(!cudaDeviceSynchronize() && *n == count);
  return held;
}

// A stream holds 4096 entries, each of two blocks. They are kept for reuse until a reset.
static void launch_many(long count) {
  enum { QUEUE_BLOCKS = 2 * 4096, SPARE = 100 };
  count_by_launches(1);
  long before = held_at_rest(), running = count_by_launches(count), peak = shim_peak();
  long after = held_at_rest();
  fprintf(stderr, "swept %ld launches: %ld blocks before, %ld at most, %ld after\n", count, before,
          peak, after);
  EXPECT(after == before && peak <= running + QUEUE_BLOCKS + SPARE);
}

int main(int count, char **words) {
  EXPECT(count > 1);
  if (strcmp(words[1], "start") == 0) {
    shim_refuse(0, false);
    if (!shim_refusals()) return PAST_THE_LAST;
    if (!cudaFree(nullptr)) EXPECT(first_value == 7 && kernels());
    return 0;
  }
  if (strcmp(words[1], "launches") == 0) {
    launch_many(strtol(words[2], nullptr, 10));
    return 0;
  }
  bool passed = true;
  for (const Scenario &scenario : scenarios)
    for (int i = 2; i < count; i++)
      if (strcmp(words[i], scenario.name) == 0)
        passed &= sweep(scenario, strcmp(words[1], "after") == 0);
  return !passed;
}

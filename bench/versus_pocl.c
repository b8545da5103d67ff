// Times the kernels linked into this program beside their OpenCL twins, turn and turn about, so
// that both sides meet the same noise.
//
// usage: versus-pocl TWIN_FOLDER THREADS LAUNCHES [NAME...]
#include "measure.h"
#include "timing.h"
#include "twin.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

static const double TOLERANCE = 1e-4;

// Differences are judged against the buffer's typical value too, since sums can cancel to nothing.
static size_t count_disagreements(const Argument *argument, const void *ours, const void *theirs) {
  double typical = 0;
  for (size_t i = 0; i < argument->count; i++)
    typical += fabs(argument_element(argument, theirs, i)) / (double)argument->count;
  bool exact = argument->type == ELEMENT_BYTE || argument->type == ELEMENT_INT;
  size_t count = 0;
  for (size_t i = 0; i < argument->count; i++) {
    double expected = argument_element(argument, theirs, i);
    double allowed = exact ? 0 : TOLERANCE * (fabs(expected) + typical);
    count += !(fabs(argument_element(argument, ours, i) - expected) <= allowed);
  }
  return count;
}

static void require_agreement(const Benchmark *benchmark, void *const *buffers, Twin *twin) {
  bool wrote_something = false;
  for (unsigned i = 0; i < benchmark->argument_count; i++) {
    const Argument *argument = &benchmark->arguments[i];
    if (!argument->count) continue;
    size_t size = argument_size(argument);
    void *ours = allocate_zeros(size), *theirs = allocate_zeros(size);
    CUDA(cudaMemcpy(ours, buffers[i], size, cudaMemcpyDeviceToHost));
    twin_read(twin, i, theirs);
    wrote_something |= memcmp(ours, argument->data, size) != 0;
    size_t wrong = memcmp(ours, theirs, size) ? count_disagreements(argument, ours, theirs) : 0;
    if ((double)wrong > benchmark->outliers * (double)argument->count)
      FAIL("%s: %zu of the %zu elements of argument %u differ from PoCL's", benchmark->name, wrong,
           argument->count, i + 1);
    free(ours);
    free(theirs);
  }
  if (!wrote_something) FAIL("%s wrote nothing", benchmark->name);
}

// Prints a row, and returns our times divided by PoCL's.
static Times measure(const Entry *entry, const char *twin_folder, long launches) {
  Loaded loaded;
  load(entry, &loaded);
  Twin *twin = twin_open(&loaded.benchmark, twin_folder);

  const Times none = {INFINITY, INFINITY};
  Times ours = none, theirs = none;
  for (long launch = 0; launch <= launches; launch++) {
    // The first launch compiles and touches pages, so its times are forgotten.
    if (launch == 1) ours = theirs = none;
    launch_and_keep_best(&loaded, &ours);
    Times start = now();
    twin_launch(twin);
    keep_best(&theirs, start);
  }
  require_agreement(&loaded.benchmark, loaded.buffers, twin);

  twin_close(twin);
  unload(&loaded);
  Times ratio = {ours.wall / theirs.wall, ours.cpu / theirs.cpu};
  printf("%-16s %8.1f %8.1f %6.2f   %8.1f %8.1f %6.2f\n", entry->name, ours.wall * 1e3,
         theirs.wall * 1e3, ratio.wall, ours.cpu * 1e3, theirs.cpu * 1e3, ratio.cpu);
  fflush(stdout);
  return ratio;
}

static bool is_selected(const char *name, char **names) {
  if (!*names) return true;
  for (; *names; names++)
    if (strcmp(name, *names) == 0) return true;
  return false;
}

int main(int argc, char **argv) {
  long threads = argc > 3 ? strtol(argv[2], NULL, 10) : 0;
  long launches = argc > 3 ? strtol(argv[3], NULL, 10) : 0;
  if (threads < 1 || launches < 1) FAIL("usage: %s TWIN_FOLDER THREADS LAUNCHES [NAME...]", *argv);

  printf("PoCL %s, %ld threads on each side, best of %ld warm launches\n\n",
         twin_start_pocl((unsigned)threads), threads, launches);
  printf("%-16s %24s   %24s\n", "", "wall time, ms", "CPU time, ms");
  printf("%-16s %8s %8s %6s   %8s %8s %6s\n", "kernel", "cuemu", "PoCL", "ratio", "cuemu", "PoCL",
         "ratio");

  Times logarithms = {0, 0};
  int count = 0;
  for (int i = 0; i < entry_count; i++) {
    if (!is_selected(entries[i].name, argv + 4)) continue;
    Times ratio = measure(&entries[i], argv[1], launches);
    logarithms.wall += log(ratio.wall);
    logarithms.cpu += log(ratio.cpu);
    count++;
  }
  if (!count) FAIL("no kernel has that name");
  printf("%-16s %24.2f   %24.2f\n", "geometric mean", exp(logarithms.wall / count),
         exp(logarithms.cpu / count));
  return 0;
}

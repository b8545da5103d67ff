// Times the kernels linked into this program beside their OpenCL twins, turn and turn about, so
// that both sides meet the same noise.
//
// usage: versus PoCL|Oclgrind TWIN_FOLDER THREADS LAUNCHES
#include "measure.h"
#include "timing.h"
#include "twin.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

static const double TOLERANCE = 1e-4;

static const Peer peers[] = {{"PoCL", "Portable Computing Language", false, 2},
                             {"Oclgrind", "Oclgrind", true, 4}};
static const Peer *peer;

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
      FAIL("%s: %zu of the %zu elements of argument %u differ from %s's", benchmark->name, wrong,
           argument->count, i + 1, peer->name);
    free(ours);
    free(theirs);
  }
  if (!wrote_something) FAIL("%s wrote nothing", benchmark->name);
}

// Prints a row, and returns our times divided by the peer's.
static Times measure(const Entry *entry, const char *twin_folder, long launches) {
  Loaded loaded;
  load(entry, peer->needs_small_sizes, &loaded);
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
  printf("%-16s %8.1f %8.1f %6.*f   %8.1f %8.1f %6.*f\n", entry->name, ours.wall * 1e3,
         theirs.wall * 1e3, peer->ratio_digits, ratio.wall, ours.cpu * 1e3, theirs.cpu * 1e3,
         peer->ratio_digits, ratio.cpu);
  fflush(stdout);
  return ratio;
}

int main(int argc, char **argv) {
  for (size_t i = 0; argc == 5 && i < sizeof peers / sizeof *peers; i++)
    if (strcmp(argv[1], peers[i].name) == 0) peer = &peers[i];
  long threads = peer ? strtol(argv[3], NULL, 10) : 0;
  long launches = peer ? strtol(argv[4], NULL, 10) : 0;
  if (threads < 1 || launches < 1)
    FAIL("usage: %s PoCL|Oclgrind TWIN_FOLDER THREADS LAUNCHES", *argv);

  printf("%s (%s), %ld threads on each side, best of %ld warm launches\n\n", peer->name,
         twin_start(peer, (unsigned)threads), threads, launches);
  printf("%-16s %24s   %24s\n", "", "wall time, ms", "CPU time, ms");
  printf("%-16s %8s %8s %6s   %8s %8s %6s\n", "kernel", "cuemu", peer->name, "ratio", "cuemu",
         peer->name, "ratio");

  Times logarithms = {0, 0};
  for (int i = 0; i < entry_count; i++) {
    Times ratio = measure(&entries[i], argv[2], launches);
    logarithms.wall += log(ratio.wall);
    logarithms.cpu += log(ratio.cpu);
  }
  printf("%-16s %24.*f   %24.*f\n", "geometric mean", peer->ratio_digits,
         exp(logarithms.wall / entry_count), peer->ratio_digits, exp(logarithms.cpu / entry_count));
  return 0;
}

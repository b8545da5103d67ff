// Times kernels beside their twins, turn and turn about, so that both sides meet the same
// noise.
//
// usage: versus OpenMP|PoCL|Oclgrind TWIN_FOLDER THREADS LAUNCHES KERNEL...
//
// It prints "peer NAME VERSION", and then for each kernel, with times in ms:
//   needs KERNEL BYTES_HELD BYTES_READ BYTES_WRITTEN FLOAT_OPERATIONS DOUBLE_OPERATIONS
//   times KERNEL OUR_WALL THEIR_WALL
#include "measure.h"
#include "timing.h"
#include "twin.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

static const Peer peers[] = {{"OpenMP", NULL, "1"},
                             {"PoCL", "Portable Computing Language", "1"},
                             {"Oclgrind", "Oclgrind", "small"}};
static const Peer *peer;

// Differences are judged against the data's typical value too, since sums can cancel to nothing.
static size_t count_disagreements(const Argument *argument, const void *ours, const void *theirs,
                                  double tolerance) {
  double typical = 0;
  for (size_t i = 0; i < argument->count; i++)
    typical += fabs(argument_element(argument, theirs, i));
  typical /= (double)argument->count;
  bool exact = argument->type == ELEMENT_BYTE || argument->type == ELEMENT_INT;
  size_t count = 0;
  for (size_t i = 0; i < argument->count; i++) {
    double expected = argument_element(argument, theirs, i);
    double allowed = exact ? 0 : tolerance * (fabs(expected) + typical);
    count += !(fabs(argument_element(argument, ours, i) - expected) <= allowed);
  }
  return count;
}

static void require_agreement(const Benchmark *benchmark, void *const *buffers, Twin *twin) {
  // Whole copies would cost more in fresh pages than the kernels do.
  enum { PIECE_BYTES = 4 << 20 };
  void *ours = allocate_zeros(PIECE_BYTES), *theirs = allocate_zeros(PIECE_BYTES);
  bool wrote_something = false;
  for (unsigned i = 0; i < benchmark->argument_count; i++) {
    const Argument *argument = &benchmark->arguments[i];
    if (!argument->count || argument->is_scratch) continue;
    size_t size = argument_size(argument), element_size = size / argument->count, wrong = 0;
    for (size_t offset = 0; offset < size; offset += PIECE_BYTES) {
      size_t length = size - offset < PIECE_BYTES ? size - offset : PIECE_BYTES;
      CUDA(cudaMemcpy(ours, (char *)buffers[i] + offset, length, cudaMemcpyDeviceToHost));
      twin_read(twin, i, offset, length, theirs);
      wrote_something =
          wrote_something || memcmp(ours, (char *)argument->data + offset, length) != 0;
      Argument piece = {.type = argument->type, .count = length / element_size};
      if (memcmp(ours, theirs, length) != 0)
        wrong += count_disagreements(&piece, ours, theirs, benchmark->tolerance);
    }
    if ((double)wrong > benchmark->outliers * (double)argument->count)
      FAIL("%s: %zu of the %zu elements of argument %u differ from %s's", benchmark->name, wrong,
           argument->count, i + 1, peer->name);
  }
  free(ours);
  free(theirs);
  if (!wrote_something) FAIL("%s wrote nothing", benchmark->name);
}

static void print_needs(const Benchmark *b) {
  size_t bytes_held = 0;
  for (unsigned i = 0; i < b->argument_count; i++) bytes_held += argument_size(&b->arguments[i]);
  printf("needs %s %zu %.0f %.0f %.0f %.0f\n", b->name, bytes_held, b->bytes_read, b->bytes_written,
         b->float_operations, b->double_operations);
}

// Each side's threads spin for a while when their work ends, and would take cores from the other
// side. A nap lasts a whole scheduler tick, since other threads' CPU time is counted only that
// often.
static void wait_for_idle_threads(void) {
  enum { NAP_NANOSECONDS = 10000000, MAX_NAPS = 200 };
  for (int nap = 0; nap < MAX_NAPS; nap++) {
    double before = now().cpu;
    nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
    if (now().cpu - before < 0.1e-9 * NAP_NANOSECONDS) return;
  }
  FAIL("idle threads keep spinning; is OMP_WAIT_POLICY set?");
}

static void measure(const char *name, long launches) {
  Loaded loaded;
  load(name, peer->size, &loaded);
  print_needs(&loaded.benchmark);
  Twin *twin = twin_open(&loaded.benchmark);

  const Times none = {INFINITY, INFINITY};
  Times ours = none, theirs = none;
  // Threads that have just been woken often share a core, so each side runs three times in a row.
  const int runs = launches > 1 ? 3 : 1;
  for (long launch = 0; launch <= launches; launch++) {
    // The first launch compiles and touches pages, so its times are forgotten.
    if (launch == 1) ours = theirs = none;
    wait_for_idle_threads();
    for (int run = 0; run < runs; run++) launch_and_keep_best(&loaded, &ours);
    wait_for_idle_threads();
    for (int run = 0; run < runs; run++) {
      Times start = now();
      twin_launch(twin);
      keep_best(&theirs, start);
    }
  }
  require_agreement(&loaded.benchmark, loaded.buffers, twin);

  twin_close(twin);
  unload(&loaded);
  printf("times %s %f %f\n", name, ours.wall * 1e3, theirs.wall * 1e3);
}

int main(int argc, char **argv) {
  for (size_t i = 0; argc > 5 && i < sizeof peers / sizeof *peers; i++)
    if (strcmp(argv[1], peers[i].name) == 0) peer = &peers[i];
  if (!peer) FAIL("usage: %s OpenMP|PoCL|Oclgrind TWIN_FOLDER THREADS LAUNCHES KERNEL...", *argv);
  long threads = read_count(argv[3], "THREADS"), launches = read_count(argv[4], "LAUNCHES");
  printf("peer %s %s\n", peer->name, twin_start(peer, argv[2], (unsigned)threads));
  for (int i = 5; i < argc; i++) measure(argv[i], launches);
  return 0;
}

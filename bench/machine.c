// Measures what the machine can do at best. It must be optimised for this CPU, with products fused.
//
// usage: machine THREADS ROUNDS [BYTES_HELD...]
//
// It prints rates for each second:
//   arithmetic FLOAT_OPERATIONS DOUBLE_OPERATIONS
//   bandwidth BYTES_HELD BYTES_READ BYTES_WRITTEN BYTES_OF_BOTH
//
// Each is the best of several loops, since no one loop is the fastest on every CPU.
#include "measure.h"
#include "support/os.h"

#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

static const double TRIAL_SECONDS = 0.004;

typedef struct {
  uint32_t words[16];
} Line;

// One pass over a thread's own lines. The result only keeps the work from being optimised away.
typedef double Loop(Line *lines, size_t count);

// Twelve chains hide the latency of an FMA and still fit in sixteen registers.
enum { CHAINS = 12, CHAIN_LENGTH = 1 << 12 };
static volatile float fma_factor = 0.5F;

#define FMA_LOOP(type, bytes)                                                                      \
  static double fma_##type##_##bytes(Line *lines, size_t count) {                                  \
    (void)lines, (void)count;                                                                      \
    typedef type Vector __attribute__((vector_size(bytes)));                                       \
    Vector zero = {0}, factor = zero + (type)fma_factor, chains[CHAINS];                           \
    for (int i = 0; i < CHAINS; i++) chains[i] = zero + (type)fma_factor;                          \
    for (int step = 0; step < CHAIN_LENGTH; step++) {                                              \
      _Pragma("GCC unroll 12") for (int i = 0; i < CHAINS; i++) {                                  \
        chains[i] = chains[i] * factor + factor;                                                   \
      }                                                                                            \
    }                                                                                              \
    for (int i = 1; i < CHAINS; i++) chains[0] += chains[i];                                       \
    volatile Vector every_lane = chains[0];                                                        \
    return every_lane[0];                                                                          \
  }
FMA_LOOP(float, 16)
FMA_LOOP(float, 32)
FMA_LOOP(float, 64)
FMA_LOOP(double, 16)
FMA_LOOP(double, 32)
FMA_LOOP(double, 64)

static const struct {
  int vector_bytes;
  Loop *floats, *doubles;
} fma_loops[] = {{16, fma_float_16, fma_double_16},
                 {32, fma_float_32, fma_double_32},
                 {64, fma_float_64, fma_double_64}};

enum { MAX_STREAMS = 8, PREFETCH_LINES = 16 };

// Reads several streams side by side, which keeps more misses in flight than one does, and writes
// back the first few.
static inline __attribute__((always_inline)) double sweep(Line *lines, size_t count, int streams,
                                                          int updated, bool prefetch) {
  typedef uint32_t Half __attribute__((vector_size(sizeof(Line) / 2), may_alias));
  size_t length = count / streams;
  Half low = {0}, high = {0};
  for (size_t i = 0; i < length; i++) {
#pragma GCC unroll 8
    for (int stream = 0; stream < streams; stream++) {
      Line *line = &lines[stream * length + i];
      Half *halves = (Half *)line;
      if (prefetch) __builtin_prefetch(line + PREFETCH_LINES);
      low ^= halves[0], high ^= halves[1];
      if (stream < updated) halves[0] += 1, halves[1] += 1;
    }
  }
  volatile Half every_lane = low ^ high;
  return every_lane[0];
}

#define SWEEP(name, ...)                                                                           \
  static double name(Line *lines, size_t count) { return sweep(lines, count, __VA_ARGS__); }
SWEEP(read_one, 1, 0, false)
SWEEP(read_four, 4, 0, false)
SWEEP(read_four_ahead, 4, 0, true)
SWEEP(read_eight_ahead, MAX_STREAMS, 0, true)
SWEEP(update_one, 1, 1, false)
SWEEP(update_four_ahead, 4, 4, true)
SWEEP(update_two_of_four_ahead, 4, 2, true)

// The C library knows how to write a line without fetching it first.
static double fill(Line *lines, size_t count) {
  memset(lines, 1, count * sizeof *lines);
  return 0;
}

static double copy(Line *lines, size_t count) {
  memcpy(lines, lines + count / 2, count / 2 * sizeof *lines);
  return 0;
}

static const struct {
  Loop *loop;
  double share_read, share_written;
} memory_loops[] = {{read_one, 1, 0},
                    {read_four, 1, 0},
                    {read_four_ahead, 1, 0},
                    {read_eight_ahead, 1, 0},
                    {update_one, 1, 1},
                    {update_four_ahead, 1, 1},
                    {update_two_of_four_ahead, 1, 0.5},
                    {fill, 0, 1},
                    {copy, 0.5, 0.5}};

typedef struct {
  pthread_t thread;
  Loop *loop;
  Line *lines;
  size_t line_count;
  double start, end, passes, result;
} Worker;

static Worker *workers;
static long thread_count, rounds;
static atomic_long arrived;

static void *work(void *argument) {
  Worker *worker = argument;
  Loop *volatile loop = worker->loop;
  // Reading the clock must cost nothing beside the passes between two readings.
  size_t batch = 1 + (worker->line_count ? (1 << 15) / worker->line_count : 0), passes = 0;
  arrived++;
  while (arrived < thread_count) sched_yield();
  worker->start = seconds_on(CLOCK_MONOTONIC);
  double result = 0;
  do {
    for (size_t i = 0; i < batch; i++, passes++) result += loop(worker->lines, worker->line_count);
    worker->end = seconds_on(CLOCK_MONOTONIC);
  } while (worker->end - worker->start < TRIAL_SECONDS);
  worker->passes = (double)passes;
  worker->result = result;
  return NULL;
}

// Of all threads together.
static double passes_per_second(Loop *loop) {
  arrived = 0;
  for (long i = 0; i < thread_count; i++) workers[i].loop = loop;
  // This thread is one of them, so that each new one finds an idle CPU.
  for (long i = 1; i < thread_count; i++)
    if (pthread_create(&workers[i].thread, NULL, work, &workers[i])) FAIL("cannot start a thread");
  work(&workers[0]);
  double start = INFINITY, end = 0, passes = 0;
  for (long i = 0; i < thread_count; i++) {
    if (i > 0) pthread_join(workers[i].thread, NULL);
    start = fmin(start, workers[i].start);
    end = fmax(end, workers[i].end);
    passes += workers[i].passes;
  }
  return passes / (end - start);
}

static void measure_arithmetic(void) {
  double floats = 0, doubles = 0;
  // These trials are cheap, and the first ones meet a CPU that is still waking up.
  for (long round = 0; round < 4 * rounds; round++) {
    for (size_t i = 0; i < COUNT(fma_loops); i++) {
      double work = 2.0 * CHAINS * CHAIN_LENGTH * fma_loops[i].vector_bytes;
      floats = fmax(floats, passes_per_second(fma_loops[i].floats) * work / sizeof(float));
      doubles = fmax(doubles, passes_per_second(fma_loops[i].doubles) * work / sizeof(double));
    }
  }
  printf("arithmetic %.0f %.0f\n", floats, doubles);
}

// On as much data as the kernel holds, so that the caches help here as much as they can there.
static void measure_bandwidth(size_t bytes_held) {
  // An odd length keeps the streams out of each other's cache sets.
  size_t line_count = (bytes_held / sizeof(Line) / thread_count / MAX_STREAMS | 1) * MAX_STREAMS;
  size_t size = (line_count * thread_count + PREFETCH_LINES) * sizeof(Line);
  Line *lines = os_map(size);
  if (!lines) FAIL("no memory for %zu bytes", size);
  os_expect_dense(lines, size);
  for (long i = 0; i < thread_count; i++)
    workers[i] = (Worker){.lines = lines + i * line_count, .line_count = line_count};
  passes_per_second(fill); // untouched pages would all be one page of zeros

  double read = 0, written = 0, both = 0;
  for (long round = 0; round < rounds; round++) {
    for (size_t i = 0; i < COUNT(memory_loops); i++) {
      double rate = passes_per_second(memory_loops[i].loop) * (double)(line_count * sizeof(Line));
      read = fmax(read, rate * memory_loops[i].share_read);
      written = fmax(written, rate * memory_loops[i].share_written);
      both = fmax(both, rate * (memory_loops[i].share_read + memory_loops[i].share_written));
    }
  }
  printf("bandwidth %zu %.0f %.0f %.0f\n", bytes_held, read, written, both);
  os_unmap(lines, size);
}

int main(int argc, char **argv) {
  if (argc < 3) FAIL("usage: %s THREADS ROUNDS [BYTES_HELD...]", *argv);
  thread_count = read_count(argv[1], "THREADS");
  rounds = read_count(argv[2], "ROUNDS");
  workers = allocate_zeros(thread_count * sizeof *workers);
  measure_arithmetic();
  for (int i = 3; i < argc; i++) measure_bandwidth(read_count(argv[i], "BYTES_HELD"));
  return 0;
}

// The benchmarks that are linked into a program, and timing their launches.
#ifndef CUEMU_BENCH_TIMING_H
#define CUEMU_BENCH_TIMING_H

#include "benchmark.h"

typedef struct {
  const char *name;
  const void *kernel;
  void (*describe)(Benchmark *);
} Entry;

extern Entry entries[];
extern int entry_count;

// A benchmark with its data on the device.
typedef struct {
  Benchmark benchmark;
  void *buffers[MAX_ARGUMENTS], *parameters[MAX_ARGUMENTS];
} Loaded;

void load(const Entry *entry, bool is_small, Loaded *loaded);
void unload(Loaded *loaded);

typedef struct {
  double wall, cpu;
} Times;

Times now(void);
// Lowers the best times to those since `start`, where those are less.
void keep_best(Times *best, Times start);
void launch_and_keep_best(Loaded *loaded, Times *best);

#endif

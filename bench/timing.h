// The benchmarks that are linked into a program, and timing their launches.
#ifndef CUEMU_BENCH_TIMING_H
#define CUEMU_BENCH_TIMING_H

#include "benchmark.h"

// A benchmark with its data on the device.
typedef struct {
  Benchmark benchmark;
  void *buffers[MAX_ARGUMENTS], *parameters[MAX_ARGUMENTS];
} Loaded;

// The size is "small", or how many times the usual work to do.
void load(const char *name, const char *size, Loaded *loaded);
void unload(Loaded *loaded);

typedef struct {
  double wall, cpu;
} Times;

Times now(void);
// Lowers the best times to those since `start`, where those are less.
void keep_best(Times *best, Times start);
void launch_and_keep_best(Loaded *loaded, Times *best);

#endif

// Runs a benchmark's twin on the peer. A program links twin_opencl.c or twin_openmp.c.
#ifndef CUEMU_BENCH_TWIN_H
#define CUEMU_BENCH_TWIN_H

#include "benchmark.h"

typedef struct Twin Twin;

// What to measure against.
typedef struct {
  const char *name;
  const char *platform; // its name in OpenCL
  const char *size;     // of the problems, as load() takes it
} Peer;

// Prepares the peer to run the twins in `folder` on this many threads, and returns the peer's
// version.
const char *twin_start(const Peer *peer, const char *folder, unsigned threads);

// Finds the twin, and gives it a copy of the arguments.
Twin *twin_open(const Benchmark *benchmark);
// Returns when the kernel has finished.
void twin_launch(Twin *twin);
void twin_read(Twin *twin, unsigned argument, size_t offset, size_t size, void *destination);
void twin_close(Twin *twin);

#endif

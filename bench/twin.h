// Runs a benchmark's OpenCL twin on the peer.
#ifndef CUEMU_BENCH_TWIN_H
#define CUEMU_BENCH_TWIN_H

#include "benchmark.h"

typedef struct Twin Twin;

// An OpenCL implementation to measure against.
typedef struct {
  const char *name, *platform;
  const char *size; // of the problems, as load() takes it
} Peer;

// Opens the peer's CPU device, which must have this many threads, and returns the peer's version.
const char *twin_start(const Peer *peer, unsigned threads);

// Builds FOLDER/NAME.cl and uploads the arguments.
Twin *twin_open(const Benchmark *benchmark, const char *folder);
// Returns when the kernel has finished.
void twin_launch(Twin *twin);
void twin_read(Twin *twin, unsigned argument, size_t offset, size_t size, void *destination);
void twin_close(Twin *twin);

#endif

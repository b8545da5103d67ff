// Runs a benchmark's OpenCL twin on PoCL.
#ifndef CUEMU_BENCH_TWIN_H
#define CUEMU_BENCH_TWIN_H

#include "benchmark.h"

typedef struct Twin Twin;

// Opens PoCL's CPU device, which must have this many threads, and returns PoCL's version.
const char *twin_start_pocl(unsigned threads);

// Builds FOLDER/NAME.cl and uploads the arguments.
Twin *twin_open(const Benchmark *benchmark, const char *folder);
// Returns when the kernel has finished.
void twin_launch(Twin *twin);
void twin_read(Twin *twin, unsigned argument, void *destination);
void twin_close(Twin *twin);

#endif

// What every benchmark program needs: clocks, peak memory, and giving up with a reason.
#ifndef CUEMU_BENCH_MEASURE_H
#define CUEMU_BENCH_MEASURE_H

#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

#define FAIL(...) (fprintf(stderr, "bench: error: " __VA_ARGS__), fputc('\n', stderr), exit(1))

#define CUDA(call) require_success(call, #call)
static inline void require_success(cudaError_t error, const char *call) {
  if (error != cudaSuccess) FAIL("%s: %s", call, cudaGetErrorString(error));
}

static inline long read_count(const char *text, const char *meaning) {
  char *end;
  long count = strtol(text, &end, 10);
  if (*end || count < 1) FAIL("%s must be a whole number above 0, not '%s'", meaning, text);
  return count;
}

static inline void *allocate_zeros(size_t size) {
  void *memory = calloc(1, size);
  if (!memory) FAIL("no memory for %zu bytes", size);
  return memory;
}

static inline double seconds_on(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static inline double peak_mebibytes(void) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
#ifdef __APPLE__
  return (double)usage.ru_maxrss / (1 << 20);
#else
  return (double)usage.ru_maxrss / (1 << 10);
#endif
}

#endif

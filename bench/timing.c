// Registers benchmarks, puts their data on the device, and times their launches.
#include "timing.h"
#include "measure.h"

#include <math.h>

enum { MAX_BENCHMARKS = 64 };

Entry entries[MAX_BENCHMARKS];
int entry_count;

int register_benchmark(const char *name, const void *kernel, void (*describe)(Benchmark *)) {
  if (entry_count == MAX_BENCHMARKS) FAIL("more than %d benchmarks", MAX_BENCHMARKS);
  entries[entry_count] = (Entry){name, kernel, describe};
  return entry_count++;
}

void load(const Entry *entry, bool is_small, Loaded *loaded) {
  *loaded =
      (Loaded){.benchmark = {
                   .name = entry->name, .kernel = entry->kernel, .is_small = is_small, .scale = 1}};
  entry->describe(&loaded->benchmark);
  for (unsigned i = 0; i < loaded->benchmark.argument_count; i++) {
    const Argument *argument = &loaded->benchmark.arguments[i];
    void **buffer = &loaded->buffers[i];
    loaded->parameters[i] = argument->count ? buffer : argument->data;
    if (!argument->count) continue;
    CUDA(cudaMalloc(buffer, argument_size(argument)));
    CUDA(cudaMemcpy(*buffer, argument->data, argument_size(argument), cudaMemcpyHostToDevice));
  }
}

void unload(Loaded *loaded) {
  for (unsigned i = 0; i < loaded->benchmark.argument_count; i++) {
    CUDA(cudaFree(loaded->buffers[i]));
    free(loaded->benchmark.arguments[i].data);
  }
}

Times now(void) {
  return (Times){seconds_on(CLOCK_MONOTONIC), seconds_on(CLOCK_PROCESS_CPUTIME_ID)};
}

void keep_best(Times *best, Times start) {
  Times end = now();
  best->wall = fmin(best->wall, end.wall - start.wall);
  best->cpu = fmin(best->cpu, end.cpu - start.cpu);
}

void launch_and_keep_best(Loaded *loaded, Times *best) {
  const Benchmark *b = &loaded->benchmark;
  Times start = now();
  CUDA(cudaLaunchKernel(b->kernel, b->grid, b->block, loaded->parameters, 0, NULL));
  CUDA(cudaDeviceSynchronize());
  keep_best(best, start);
}

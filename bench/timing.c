// Registers benchmarks, puts their data on the device, and times their launches.
#include "timing.h"
#include "measure.h"

#include <math.h>
#include <string.h>

enum { MAX_BENCHMARKS = 64 };

typedef struct {
  const char *name;
  const void *function;
  Call *call;
  void (*describe)(Benchmark *);
} Entry;

static Entry entries[MAX_BENCHMARKS];
static int entry_count;

int register_benchmark(const char *name, const void *function, Call *call,
                       void (*describe)(Benchmark *)) {
  if (entry_count == MAX_BENCHMARKS) FAIL("more than %d benchmarks", MAX_BENCHMARKS);
  entries[entry_count] = (Entry){name, function, call, describe};
  return entry_count++;
}

static const Entry *find_entry(const char *name) {
  for (int i = 0; i < entry_count; i++)
    if (strcmp(entries[i].name, name) == 0) return &entries[i];
  FAIL("no kernel is called '%s'", name);
}

void load(const char *name, const char *size, Loaded *loaded) {
  const Entry *entry = find_entry(name);
  bool is_small = strcmp(size, "small") == 0;
  *loaded = (Loaded){.benchmark = {.name = name,
                                   .twin = name,
                                   .function = entry->function,
                                   .call = entry->call,
                                   .tolerance = 1e-4,
                                   .is_small = is_small,
                                   .scale = is_small ? 1 : read_count(size, "the size")}};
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
    argument_free(&loaded->benchmark.arguments[i]);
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
  if (b->call)
    b->call(b->function, loaded->parameters);
  else
    CUDA(cudaLaunchKernel(b->function, b->grid, b->block, loaded->parameters, 0, NULL));
  CUDA(cudaDeviceSynchronize());
  keep_best(best, start);
  CUDA(cudaGetLastError());
}

// The C and OpenMP side of the benchmark. The twins are in a library that is loaded here, so that
// their compiler, options and OpenMP runtime are independent of the CUDA front end.
#include "measure.h"
#include "support/os.h"
#include "twin.h"

#include <dlfcn.h>
#include <string.h>

struct Twin {
  const Benchmark *benchmark;
  const void *function;
  void *buffers[MAX_ARGUMENTS], *parameters[MAX_ARGUMENTS];
};

static void *library;

static void *find_symbol(const char *name) {
  void *symbol = dlsym(library, name);
  if (!symbol) FAIL("the twins' library has no %s", name);
  return symbol;
}

const char *twin_start(const Peer *peer, const char *folder, unsigned threads) {
  (void)peer;
  char count[16], path[4096];
  snprintf(count, sizeof count, "%u", threads);
  setenv("OMP_NUM_THREADS", count, 1);
  snprintf(path, sizeof path, "%s/twins.so", folder);
  library = dlopen(path, RTLD_NOW);
  if (!library) FAIL("cannot load the twins: %s", dlerror());
  return find_symbol("twins_compiler");
}

Twin *twin_open(const Benchmark *benchmark) {
  Twin *twin = allocate_zeros(sizeof *twin);
  twin->benchmark = benchmark;
  twin->function = find_symbol(benchmark->twin);
  for (unsigned i = 0; i < benchmark->argument_count; i++) {
    const Argument *argument = &benchmark->arguments[i];
    twin->parameters[i] = argument->count ? &twin->buffers[i] : argument->data;
    if (!argument->count) continue;
    twin->buffers[i] = argument_allocate(argument);
    memcpy(twin->buffers[i], argument->data, argument_size(argument));
  }
  return twin;
}

void twin_launch(Twin *twin) { twin->benchmark->call(twin->function, twin->parameters); }

void twin_read(Twin *twin, unsigned argument, size_t offset, size_t size, void *destination) {
  memcpy(destination, (char *)twin->buffers[argument] + offset, size);
}

void twin_close(Twin *twin) {
  for (unsigned i = 0; i < MAX_ARGUMENTS; i++)
    if (twin->buffers[i]) os_unmap(twin->buffers[i], argument_size(&twin->benchmark->arguments[i]));
  free(twin);
}

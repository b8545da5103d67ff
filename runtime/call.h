// One call of the runtime API, as backends and tools see it.
#ifndef CUEMU_RUNTIME_CALL_H
#define CUEMU_RUNTIME_CALL_H

// Within the library, the API is CUDA 13's alone, and is all that is exported.
#define CUEMU_NO_COMPAT
#pragma GCC visibility push(default)
#include <cuda_runtime_api.h>
#include <cuemu.h>
#pragma GCC visibility pop

#include "runtime/table.h"
#include "support/call_site.h"

#define EXPORTED __attribute__((visibility("default")))

typedef enum {
#define API(name, ...) API_##name,
#include "runtime/api/all.def"
#undef API
} ApiFunction;

// Every function of the table, by its own name.
typedef struct {
#define API(name, ...) cudaError_t (*name)(API_PARAMETERS(__VA_ARGS__));
#include "runtime/api/all.def"
#undef API
} ApiTable;

typedef struct {
  ApiFunction function;
  const char *name;
  bool per_thread;         // stream 0 means the thread's own stream, not the legacy one
  const void *caller;      // the return address
  const void *launch_site; // where <<<...>>> stands, if that made the call
  cudaError_t result;
  CallSite site; // empty until api_call_site fills it
} ApiCall;

// Each call is followed in memory by its arguments: API_ARGUMENTS(cudaMemcpy, call)->size.
#define API_ARGUMENTS(name, call) ((const struct Arguments_##name *)((const ApiCall *)(call) + 1))
#define API(name, ...)                                                                             \
  struct Arguments_##name {                                                                        \
    API_FIELDS(__VA_ARGS__)                                                                        \
  } __attribute__((aligned(_Alignof(ApiCall))));
#include "runtime/api/all.def"
#undef API

// Walks the stack, so it serves only during the call and on its thread.
static inline const CallSite *api_call_site(ApiCall *call) {
  if (call->site.frames[0]) return &call->site;
  call_site_capture(&call->site, call->caller);
  // The caller is then only the stub that the compiler wrote for the kernel.
  if (call->launch_site) call->site.frames[0] = call->launch_site;
  return &call->site;
}

#endif

// A tool that prints what the hook shows it of copies and launches.
#include <stdio.h>

#include "runtime/hook.h"

static const ToolHost *host;
static int calls;

static void before(const ApiCall *call) { calls += call->site.frames[0] != NULL; }

static void after(const ApiCall *call) {
  const char *kernel = host->launched_kernel(call);
  if (kernel) printf("launched %s on %s\n", kernel, host->backend);
  if (call->function == API_cudaMemcpy)
    printf("%s of %zu bytes: %s\n", call->name, API_ARGUMENTS(cudaMemcpy, call)->size,
           cudaGetErrorName(call->result));
  // The tool's own calls are not shown to it.
  int device;
  cudaGetDevice(&device);
}

static int finish(void) { return calls > 0 && calls < 10 ? 9 : 8; }

const ApiHook *cuemu_tool_attach(const ToolHost *given) {
  static const ApiHook hook = {before, after, finish};
  host = given;
  return &hook;
}

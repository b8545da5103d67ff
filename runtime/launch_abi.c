// Carries a <<<...>>> configuration to the kernel's stub, on the same thread. No backend takes
// part.
#include "runtime/compiler_abi.h"
#include "runtime/runtime.h"
#include "support/message.h"

// Launches nest when evaluating one's arguments makes another.
enum { MAX_NESTING = 16, MAX_ARGUMENTS = 256 };

typedef struct {
  dim3 grid, block;
  size_t shared;
  cudaStream_t stream;
  const void *site;
} Configuration;

static _Thread_local struct {
  unsigned depth, argument_count;
  const void *popped_site;
  Configuration stack[MAX_NESTING];
  void *arguments[MAX_ARGUMENTS];
} pending;

static cudaError_t refuse_launch(const char *excess, int limit) {
  message(MESSAGE_ERROR, "a kernel was not launched: more than %d %s", limit, excess);
  runtime_fail(1);
  return cudaErrorInvalidConfiguration;
}

static cudaError_t push(Configuration configuration) {
  if (pending.depth == MAX_NESTING)
    return refuse_launch("launches lie within each other's arguments", MAX_NESTING);
  pending.stack[pending.depth++] = configuration;
  return cudaSuccess;
}

#define DEFINE_PUSH(Result, name, default_stream)                                                  \
  Result name(dim3 grid, dim3 block, size_t shared, cudaStream_t stream) {                         \
    if (!stream) stream = default_stream;                                                          \
    return push((Configuration){grid, block, shared, stream, __builtin_return_address(0)});        \
  }

// clang-format off
DEFINE_PUSH(unsigned, __cudaPushCallConfiguration, NULL)
DEFINE_PUSH(unsigned, __cudaPushCallConfiguration_ptsz, cudaStreamPerThread)
DEFINE_PUSH(cudaError_t, cudaConfigureCall, NULL)
DEFINE_PUSH(cudaError_t, cudaConfigureCall_ptsz, cudaStreamPerThread)
// clang-format on

cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared,
                                       cudaStream_t *stream) {
  // clang's stub launches whatever this returns; an empty grid makes that launch fail.
  bool missing = pending.depth == 0;
  Configuration top = missing ? (Configuration){0} : pending.stack[--pending.depth];
  *grid = top.grid;
  *block = top.block;
  *shared = top.shared;
  *stream = top.stream;
  pending.popped_site = top.site;
  return missing ? cudaErrorMissingConfiguration : cudaSuccess;
}

const void *launch_site_take(void) {
  const void *site = pending.popped_site;
  pending.popped_site = NULL;
  return site;
}

// The stub passes its own parameters in order, and they outlive its call of cudaLaunch.
cudaError_t cudaSetupArgument(void *argument, size_t size, size_t offset) {
  (void)size, (void)offset;
  if (pending.argument_count < MAX_ARGUMENTS) {
    pending.arguments[pending.argument_count++] = argument;
    return cudaSuccess;
  }
  // The stub gives up here.
  pending.argument_count = 0;
  if (pending.depth) pending.depth--;
  return refuse_launch("arguments", MAX_ARGUMENTS);
}

cudaError_t cudaLaunch(const void *kernel) {
  Configuration top;
  pending.argument_count = 0;
  __cudaPopCallConfiguration(&top.grid, &top.block, &top.shared, &top.stream);
  return cudaLaunchKernel(kernel, top.grid, top.block, pending.arguments, top.shared, top.stream);
}

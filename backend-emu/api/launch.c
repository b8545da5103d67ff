// Checks a launch against the card's limits, and takes it through a stream to the executor.
#include <inttypes.h>
#include <string.h>

#include "backend-emu/api/graph/hooks.h"
#include "backend-emu/api/kernel.h"
#include "backend-emu/api/memory.h"
#include "backend-emu/api/report.h"
#include "backend-emu/api/stream.h"
#include "backend-emu/jit/engine.h"

typedef struct {
  Operation header;
  const void *function; // as the program named it
  ExecLaunch launch;
  _Alignas(16) unsigned char parameters[];
} LaunchOperation;

static void on_finished(void *task, ExecStatus status) {
  emu_lock();
  memory_note_kernel_finished();
  if (status == EXEC_CANCELLED) device_note_cancelled(((Task *)task)->stream->device);
  task_finish(task, status == EXEC_CANCELLED ? cudaSuccess : error_of_status(status));
  emu_unlock();
}

static cudaError_t run_launch(const Operation *operation, Task *task) {
  ExecLaunch launch = ((const LaunchOperation *)operation)->launch;
  launch.finished = on_finished;
  launch.user = task;
  launch.set_condition = condition_set;
  launch.engine = jit_engine();
  ExecStatus status = exec_launch(&launch);
  if (status)
    report_at(MESSAGE_ERROR, &launch.site, "no memory or no thread is left to start kernel '%s'",
              exec_kernel_info(launch.kernel)->plain_name);
  return error_of_status(status);
}

static void describe_launch(const Operation *operation, HostEvent *event) {
  event->kind = HOST_LAUNCH;
  event->launch = &((const LaunchOperation *)operation)->launch;
}

static void launch_as_node(const Operation *operation, struct cudaGraphNodeParams *node) {
  const LaunchOperation *kept = (const LaunchOperation *)operation;
  const uint32_t *grid = kept->launch.grid, *block = kept->launch.block;
  node->type = cudaGraphNodeTypeKernel;
  node->kernel =
      (struct cudaKernelNodeParamsV2){.func = (void *)kept->function,
                                      .gridDim = {grid[0], grid[1], grid[2]},
                                      .blockDim = {block[0], block[1], block[2]},
                                      .sharedMemBytes = kept->launch.dynamic_shared_bytes};
}

static const OperationType launch_type = {
    .run = run_launch, .describe = describe_launch, .as_node = launch_as_node};

static uint64_t volume(dim3 size) { return (uint64_t)size.x * size.y * size.z; }

static cudaError_t check_dimensions(const char *kernel, const char *noun, dim3 size,
                                    const int limits[3]) {
  const unsigned sizes[3] = {size.x, size.y, size.z};
  for (int i = 0; i < 3; i++)
    if (!sizes[i] || sizes[i] > (unsigned)limits[i])
      return refuse(cudaErrorInvalidValue,
                    "'%s' was given a %s of (%u,%u,%u); its %c must be from 1 to %d", kernel, noun,
                    size.x, size.y, size.z, "xyz"[i], limits[i]);
  return cudaSuccess;
}

static cudaError_t check_shape(const Kernel *kernel, dim3 grid, dim3 block) {
  const char *name = kernel->info->plain_name;
  const uint32_t *required = kernel->info->required_block;
  unsigned limit = kernel_max_threads(kernel);
  if (volume(block) > limit)
    return refuse(cudaErrorInvalidValue,
                  "'%s' was given blocks of %" PRIu64 " threads (%u,%u,%u); %s at most %u", name,
                  volume(block), block.x, block.y, block.z,
                  limit < (unsigned)card.maxThreadsPerBlock ? "its __launch_bounds__ allow"
                                                            : "a block can have",
                  limit);
  TRY(check_dimensions(name, "block", block, card.maxThreadsDim));
  TRY(check_dimensions(name, "grid", grid, card.maxGridSize));
  if (required[0] && (block.x != required[0] || block.y != required[1] || block.z != required[2]))
    return refuse(cudaErrorInvalidValue, "'%s' requires blocks of (%u,%u,%u)", name, required[0],
                  required[1], required[2]);
  return cudaSuccess;
}

static cudaError_t check_shared(const Kernel *kernel, size_t dynamic) {
  if (kernel->max_dynamic_shared >= 0 && dynamic <= (size_t)kernel->max_dynamic_shared)
    return cudaSuccess;
  uint32_t fixed = kernel->info->shared_bytes;
  return refuse(
      cudaErrorInvalidValue,
      "'%s' needs %u static and %zu dynamic bytes of shared memory, and may have %d in all; "
      "cudaFuncAttributeMaxDynamicSharedMemorySize allows more dynamic bytes, up to %zu in all",
      kernel->info->plain_name, fixed, dynamic, kernel->max_dynamic_shared + (int)fixed,
      card.sharedMemPerBlockOptin);
}

static cudaError_t check_locals(const ExecKernelInfo *info) {
  enum { LOCAL_MEMORY = 512 << 10 }; // of which a GPU keeps a little for itself
  if (info->local_bytes < LOCAL_MEMORY) return cudaSuccess;
  return refuse(cudaErrorInvalidValue,
                "'%s' needs %" PRIu64
                " bytes of local variables, and a thread must have less than %d",
                info->plain_name, info->local_bytes, LOCAL_MEMORY);
}

// A GPU refuses such a launch. The count is an estimate, so here it goes ahead.
static void warn_of_registers(Kernel *kernel, uint64_t threads) {
  uint64_t allowed = kernel_register_limit(threads);
  if (kernel->info->fewest_registers <= allowed || kernel->has_warned_of_registers) return;
  kernel->has_warned_of_registers = true;
  report_at(MESSAGE_WARNING, current_site(),
            "'%s' needs about %u registers for each thread, and blocks of %" PRIu64
            " leave it %" PRIu64
            ", so a GPU would probably refuse this launch with cudaErrorLaunchOutOfResources; use "
            "smaller blocks, or __launch_bounds__(%" PRIu64 ")",
            kernel->info->plain_name, kernel->info->fewest_registers, threads, allowed, threads);
}

static cudaError_t check_arguments(const ExecKernelInfo *info, void **arguments) {
  for (uint32_t i = 0; i < info->parameter_count; i++)
    if (!arguments || !arguments[i])
      return refuse(cudaErrorInvalidValue, "'%s' needs a pointer to each of its %u arguments",
                    info->plain_name, info->parameter_count);
  return cudaSuccess;
}

// Walking the stack is left to the launches that need it.
static CallSite launch_site(void) {
  const void *brackets = this_thread.call->launch_site;
  return brackets && !exec_observer ? (CallSite){{brackets}} : *current_site();
}

cudaError_t launch_create(const LaunchRequest *request, Operation **made) {
  Device *device = current_device();
  dim3 grid = request->grid, block = request->block;
  Kernel *kernel;
  TRY(kernel_find(request->kernel, device, &kernel));
  const ExecKernelInfo *info = kernel->info;
  TRY(check_shape(kernel, grid, block));
  TRY(check_shared(kernel, request->shared_bytes));
  TRY(check_locals(info));
  TRY(check_arguments(info, request->arguments));
  warn_of_registers(kernel, volume(block));
  uint32_t resident =
      kernel_occupancy(kernel, volume(block), request->shared_bytes) * card.multiProcessorCount;
  if (request->cooperative && volume(grid) > resident)
    return refuse(cudaErrorCooperativeLaunchTooLarge,
                  "'%s' was given %" PRIu64 " blocks, and the device holds %u of them at once",
                  info->plain_name, volume(grid), resident);

  int clock_khz;
  TRY(emu_cudaDeviceGetAttribute(&clock_khz, cudaDevAttrClockRate, device->ordinal));

  LaunchOperation *operation =
      operation_create(&launch_type, RUN_ON_EXECUTOR, sizeof *operation + info->parameter_bytes);
  if (!operation) return cudaErrorMemoryAllocation;
  for (uint32_t i = 0; i < info->parameter_count; i++)
    memcpy(operation->parameters + info->parameters[i].offset, request->arguments[i],
           info->parameters[i].size);
  operation->function = request->kernel;
  operation->launch = (ExecLaunch){
      .kernel = kernel->code,
      .grid = {grid.x, grid.y, grid.z},
      .block = {block.x, block.y, block.z},
      .dynamic_shared_bytes = (uint32_t)request->shared_bytes,
      .parameters = operation->parameters,
      .cooperative = request->cooperative,
      .multiprocessors = card.multiProcessorCount,
      .clock_khz = (uint32_t)clock_khz,
      .resident_blocks = resident,
      .reachable_devices = device->peers | 1U << device->ordinal,
      .stack_bytes = device->limits[cudaLimitStackSize],
      .site = launch_site(),
  };
  *made = &operation->header;
  return cudaSuccess;
}

static cudaError_t submit(const LaunchRequest *request, cudaStream_t stream) {
  Device *device = current_device();
  Stream *queue;
  Operation *operation;
  TRY(stream_find(stream, &queue));
  if (queue->device != device)
    return refuse(cudaErrorInvalidResourceHandle,
                  "the stream belongs to device %d, but device %d is current",
                  queue->device->ordinal, device->ordinal);
  cudaError_t error = launch_create(request, &operation);
  if (error) return capture_spoil_if(queue, error);
  if (queue->capture) return stream_submit(queue, operation);
  device->unawaited_site = ((LaunchOperation *)operation)->launch.site;
  TRY(stream_submit(queue, operation));
  device_note_unawaited(device, queue->tail);
  return stream_end_launch(queue);
}

cudaError_t emu_cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                 size_t sharedBytes, cudaStream_t stream) {
  return submit(&(LaunchRequest){kernel, grid, block, arguments, sharedBytes, false}, stream);
}

cudaError_t emu___cudaLaunchKernel(cudaKernel_t kernel, dim3 grid, dim3 block, void **arguments,
                                   size_t sharedBytes, cudaStream_t stream) {
  return emu_cudaLaunchKernel(kernel, grid, block, arguments, sharedBytes, stream);
}

cudaError_t emu_cudaLaunchCooperativeKernel(const void *kernel, dim3 grid, dim3 block,
                                            void **arguments, size_t sharedBytes,
                                            cudaStream_t stream) {
  return submit(&(LaunchRequest){kernel, grid, block, arguments, sharedBytes, true}, stream);
}

cudaError_t launch_apply_attribute(LaunchRequest *request, const cudaLaunchAttribute *attribute) {
  const cudaLaunchAttributeValue *value = &attribute->val;
  switch (attribute->id) {
    case cudaLaunchAttributeCooperative:
      request->cooperative = value->cooperative;
      return cudaSuccess;
    case cudaLaunchAttributeClusterDimension:
      if (volume((dim3){value->clusterDim.x, value->clusterDim.y, value->clusterDim.z}) <= 1)
        return cudaSuccess;
      if (card.major >= 9) fail_for_unrun_kernel(cudaErrorNotSupported); // older cards have none
      return refuse(cudaErrorNotSupported, "the emulator has no thread block clusters");
    // Hints about speed.
    case cudaLaunchAttributeIgnore:
    case cudaLaunchAttributeAccessPolicyWindow:
    case cudaLaunchAttributeProgrammaticStreamSerialization:
    case cudaLaunchAttributePriority:
    case cudaLaunchAttributeMemSyncDomainMap:
    case cudaLaunchAttributeMemSyncDomain:
    case cudaLaunchAttributePreferredSharedMemoryCarveout: return cudaSuccess;
    default:
      return refuse_kernel(cudaErrorNotSupported, "the emulator does not have launch attribute %d",
                           (int)attribute->id);
  }
}

cudaError_t emu_cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *kernel,
                                    void **arguments) {
  if (!config || (config->numAttrs && !config->attrs)) return cudaErrorInvalidValue;
  LaunchRequest request = {kernel,    config->gridDim,          config->blockDim,
                           arguments, config->dynamicSmemBytes, false};
  for (unsigned i = 0; i < config->numAttrs; i++)
    TRY(launch_apply_attribute(&request, &config->attrs[i]));
  return submit(&request, config->stream);
}

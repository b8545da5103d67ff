// What a kernel needs of a device, and its launch as a stream operation.
#ifndef CUEMU_API_KERNEL_H
#define CUEMU_API_KERNEL_H

#include "backend-emu/api/module.h"
#include "backend-emu/api/operation.h"

// kernel.c
unsigned kernel_max_threads(const Kernel *kernel);
// The most registers that each thread of such a block can have.
unsigned kernel_register_limit(uint64_t threads);
// How many such blocks one multiprocessor holds at once; 0 if the block cannot be launched.
unsigned kernel_occupancy(const Kernel *kernel, uint64_t threads, size_t dynamic_shared);

// launch.c
typedef struct {
  const void *kernel; // a launch stub or a cudaKernel_t
  dim3 grid, block;
  void **arguments;
  size_t shared_bytes;
  bool cooperative;
} LaunchRequest;

// Checks a launch on the current device, explaining a refusal, and copies its arguments. The
// operation is good until that device is reset or the kernel's library is unloaded.
cudaError_t launch_create(const LaunchRequest *request, Operation **made);
cudaError_t launch_apply_attribute(LaunchRequest *request, const cudaLaunchAttribute *attribute);

#endif

// A kernel's attributes, and how many of its blocks fit on a multiprocessor.
#include "backend-emu/api/kernel.h"

#include "backend-emu/api/report.h"

// How the hardware hands out registers and shared memory.
enum { REGISTER_UNIT = 8, SCHEDULERS = 4, MAX_REGISTERS = 255 };

static uint64_t shared_unit(void) { return card_model.level < 80 ? 256 : 128; }

// The least that a multiprocessor can set aside as shared memory, if it is to have this much.
static uint64_t round_to_carveout(uint64_t bytes) {
  static const unsigned sizes_kib[] = {0, 8, 16, 32, 64, 100, 132, 164, 196};
  if (card_model.level < 80) bytes = larger(bytes, 32 << 10);
  for (size_t i = 0; i < COUNT_OF(sizes_kib); i++)
    if (bytes <= sizes_kib[i] << 10)
      return smaller_size(sizes_kib[i] << 10, card.sharedMemPerMultiprocessor);
  return card.sharedMemPerMultiprocessor;
}

// The kernel's preference holds as long as one block fits.
static uint64_t shared_capacity(const Kernel *kernel, uint64_t for_one_block) {
  int percent = kernel->carveout < 0 ? cudaSharedmemCarveoutMaxShared : kernel->carveout;
  return round_to_carveout(larger(for_one_block, card.sharedMemPerMultiprocessor * percent / 100));
}

unsigned kernel_max_threads(const Kernel *kernel) {
  const uint32_t *required = kernel->info->required_block;
  uint64_t bound =
      required[0] ? (uint64_t)required[0] * required[1] * required[2] : kernel->info->max_threads;
  return bound ? smaller_size(bound, card.maxThreadsPerBlock) : (unsigned)card.maxThreadsPerBlock;
}

unsigned kernel_register_limit(uint64_t threads) {
  threads = align_up(threads, (uint64_t)SCHEDULERS * card.warpSize);
  return smaller_size(MAX_REGISTERS, card.regsPerBlock / threads / REGISTER_UNIT * REGISTER_UNIT);
}

// The count is an estimate, so it must never be what keeps a block from launching.
static unsigned registers_of(const Kernel *kernel) {
  return smaller_size(larger(kernel->info->registers, 1),
                      kernel_register_limit(kernel_max_threads(kernel)));
}

unsigned kernel_occupancy(const Kernel *kernel, uint64_t threads, size_t dynamic_shared) {
  if (!threads || threads > kernel_max_threads(kernel) || kernel->max_dynamic_shared < 0 ||
      dynamic_shared > (size_t)kernel->max_dynamic_shared)
    return 0;
  uint64_t warp_registers = align_up(registers_of(kernel), REGISTER_UNIT) * card.warpSize;
  uint64_t warps =
      smaller_size(card.maxThreadsPerMultiProcessor / card.warpSize,
                   card.regsPerMultiprocessor / warp_registers / SCHEDULERS * SCHEDULERS);
  uint64_t blocks = smaller_size(card.maxBlocksPerMultiProcessor,
                                 warps * card.warpSize / align_up(threads, card.warpSize));
  uint64_t shared = align_up(
      kernel->info->shared_bytes + dynamic_shared + card.reservedSharedMemPerBlock, shared_unit());
  return shared ? smaller_size(blocks, shared_capacity(kernel, shared) / shared) : blocks;
}

cudaError_t emu_cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int *blocks, const void *kernel, int threads, size_t sharedBytes, unsigned flags) {
  Kernel *found;
  TRY(kernel_find(kernel, current_device(), &found));
  if (threads <= 0 || flags & ~cudaOccupancyDisableCachingOverride) return cudaErrorInvalidValue;
  return ANSWER(blocks, (int)kernel_occupancy(found, threads, sharedBytes));
}

cudaError_t emu_cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *kernel,
                                                              int threads, size_t sharedBytes) {
  return emu_cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
      blocks, kernel, threads, sharedBytes, cudaOccupancyDefault);
}

cudaError_t emu_cudaOccupancyAvailableDynamicSMemPerBlock(size_t *sharedBytes, const void *kernel,
                                                          int blocks, int threads) {
  Kernel *found;
  TRY(kernel_find(kernel, current_device(), &found));
  if (blocks <= 0 || threads <= 0 || kernel_occupancy(found, threads, 0) < (unsigned)blocks)
    return cudaErrorInvalidValue;
  uint64_t fixed = card.reservedSharedMemPerBlock + found->info->shared_bytes;
  // A single block may grow the carveout.
  uint64_t capacity = blocks == 1 ? card.sharedMemPerMultiprocessor : shared_capacity(found, fixed);
  uint64_t share = capacity / blocks / shared_unit() * shared_unit();
  return ANSWER(sharedBytes, smaller_size(share - fixed, found->max_dynamic_shared));
}

cudaError_t emu_cudaFuncGetAttributes(struct cudaFuncAttributes *attributes, const void *kernel) {
  Kernel *found;
  TRY(kernel_find(kernel, current_device(), &found));
  if (!attributes) return cudaErrorInvalidValue;
  *attributes = (struct cudaFuncAttributes){
      .sharedSizeBytes = found->info->shared_bytes,
      .constSizeBytes = found->info->constant_bytes,
      .localSizeBytes = found->info->local_bytes,
      .maxThreadsPerBlock = (int)kernel_max_threads(found),
      .numRegs = (int)registers_of(found),
      .ptxVersion = (int)found->info->target,
      .binaryVersion = card.major * 10 + card.minor,
      .maxDynamicSharedSizeBytes = found->max_dynamic_shared,
      .preferredShmemCarveout = found->carveout,
  };
  return cudaSuccess;
}

cudaError_t emu_cudaFuncGetParamInfo(const void *kernel, size_t index, size_t *offset,
                                     size_t *size) {
  Kernel *found;
  TRY(kernel_find(kernel, current_device(), &found));
  if (index >= found->info->parameter_count) return cudaErrorInvalidValue;
  if (size) *size = found->info->parameters[index].size;
  return ANSWER(offset, found->info->parameters[index].offset);
}

cudaError_t emu_cudaKernelSetAttributeForDevice(cudaKernel_t kernel,
                                                enum cudaFuncAttribute attribute, int value,
                                                int device) {
  Kernel *found;
  if (!device_exists(device)) return cudaErrorInvalidDevice;
  TRY(kernel_find(kernel, &devices[device], &found));
  if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) {
    if (value < 0 || value + (size_t)found->info->shared_bytes > card.sharedMemPerBlockOptin)
      return refuse(cudaErrorInvalidValue,
                    "%d dynamic and %u static bytes of shared memory exceed the %zu that a block "
                    "can have on the %s",
                    value, found->info->shared_bytes, card.sharedMemPerBlockOptin, card.name);
    found->max_dynamic_shared = value;
    return cudaSuccess;
  }
  if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) {
    if (value < cudaSharedmemCarveoutDefault || value > cudaSharedmemCarveoutMaxShared)
      return cudaErrorInvalidValue;
    found->carveout = value;
    return cudaSuccess;
  }
  if (attribute >= cudaFuncAttributeClusterDimMustBeSet && attribute < cudaFuncAttributeMax)
    return refuse(cudaErrorNotSupported, "the emulator has no thread block clusters");
  return cudaErrorInvalidValue;
}

cudaError_t emu_cudaFuncSetAttribute(const void *kernel, enum cudaFuncAttribute attribute,
                                     int value) {
  return emu_cudaKernelSetAttributeForDevice((cudaKernel_t)kernel, attribute, value,
                                             this_thread.device);
}

// These two are preferences, which nothing reads back.
cudaError_t emu_cudaFuncSetCacheConfig(const void *kernel, enum cudaFuncCache config) {
  Kernel *found;
  TRY(kernel_find(kernel, current_device(), &found));
  return (unsigned)config > cudaFuncCachePreferEqual ? cudaErrorInvalidValue : cudaSuccess;
}

cudaError_t emu_cudaFuncSetSharedMemConfig(const void *kernel, enum cudaSharedMemConfig config) {
  Kernel *found;
  TRY(kernel_find(kernel, current_device(), &found));
  return emu_cudaDeviceSetSharedMemConfig(config);
}

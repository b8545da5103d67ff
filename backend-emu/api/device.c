// Choosing, configuring, awaiting and resetting devices, and access between them.
#include "backend-emu/api/device.h"

#include "backend-emu/api/module.h"
#include "backend-emu/api/queue.h"
#include "backend-emu/api/report.h"
#include "support/launch_blocking.h"

enum { MAX_STACK_BYTES = 512 << 10, STACK_UNIT = 16, MAX_FETCH_GRANULARITY = 128 };

Device devices[ADDRESS_SPACE_MAX_DEVICES];
int device_count;
bool launches_block;

static void set_defaults(int ordinal) {
  devices[ordinal] = (Device){
      .ordinal = ordinal,
      .limits = {[cudaLimitStackSize] = 1024,
                 [cudaLimitPrintfFifoSize] = 1 << 20,
                 [cudaLimitMallocHeapSize] = 8 << 20,
                 [cudaLimitDevRuntimeSyncDepth] = 2,
                 [cudaLimitDevRuntimePendingLaunchCount] = 2048,
                 [cudaLimitMaxL2FetchGranularity] = 64},
  };
}

void devices_start(Card model) {
  launches_block = launch_blocking_is_set();
  devices_select();
  card_emulate(model);
  for (int i = 0; i < device_count; i++) set_defaults(i);
}

void device_fail(Device *device, cudaError_t error) {
  if (device->fault && !device->fault_is_provisional) return;
  device->fault = error;
  device->fault_is_provisional = false;
  if (device->context) exec_context_cancel(device->context);
}

void device_note_cancelled(Device *device) {
  if (device->fault) return;
  device->fault = cudaErrorLaunchFailure;
  device->fault_is_provisional = true;
}

void device_flush(Device *device) {
  if (!device->context || !exec_context_has_output(device->context)) return;
  device->has_printed = true;
  exec_context_flush_output(device->context);
}

void device_note_unawaited(Device *device, Task *launch) {
  if (!launch) return;
  task_release(device->unawaited_launch);
  device->unawaited_launch = task_retain(launch);
}

static void forget_finished_launch(Device *device) {
  if (!device->unawaited_launch || !task_is_done(device->unawaited_launch)) return;
  task_release(device->unawaited_launch);
  device->unawaited_launch = NULL;
}

cudaError_t device_settle(Device *device) {
  device_flush(device);
  forget_finished_launch(device);
  return device->sticky = device->fault;
}

cudaError_t emu_cudaDeviceSynchronize(void) {
  device_wait(current_device());
  observe((HostEvent){.kind = HOST_SYNCHRONIZE, .device = this_thread.device});
  return device_settle(current_device());
}

cudaError_t emu_cudaDeviceReset(void) {
  Device *device = current_device();
  // Its peers may be using its memory, and other threads may still be adding work.
  do devices_wait();
  while (device->busy_streams);
  observe((HostEvent){.kind = HOST_SYNCHRONIZE, .device = EVERY_DEVICE});
  device_settle(device);
  handles_destroy(device);
  modules_forget(device);
  if (device->context) exec_context_destroy(device->context);
  for (int i = 0; i < device_count; i++) devices[i].peers &= ~(1U << device->ordinal);
  set_defaults(device->ordinal);
  return cudaSuccess;
}

cudaError_t emu_cudaDriverGetVersion(int *version) { return ANSWER(version, CUDART_VERSION); }
cudaError_t emu_cudaRuntimeGetVersion(int *version) { return ANSWER(version, CUDART_VERSION); }
cudaError_t emu_cudaGetDeviceCount(int *count) { return ANSWER(count, device_count); }
cudaError_t emu_cudaGetDevice(int *device) { return ANSWER(device, this_thread.device); }

cudaError_t emu_cudaSetDevice(int device) {
  if (!device_exists(device))
    return refuse(cudaErrorInvalidDevice,
                  "there is no device %d among the %d emulated (%s sets how many)", device,
                  device_count,
                  device_count < installed_count ? "CUDA_VISIBLE_DEVICES" : "CUEMU_DEVICES");
  this_thread.device = device;
  this_thread.device_is_chosen = true;
  return cudaSuccess;
}

// Every emulated device is available, so a thread that has chosen none gets the first of the list.
cudaError_t emu_cudaSetValidDevices(int *list, int count) {
  if (count < 0 || count > device_count || (count && !list)) return cudaErrorInvalidValue;
  for (int i = 0; i < count; i++)
    if (!device_exists(list[i])) return cudaErrorInvalidDevice;
  if (!this_thread.device_is_chosen) this_thread.device = count ? list[0] : 0;
  return cudaSuccess;
}

cudaError_t emu_cudaChooseDevice(int *device, const struct cudaDeviceProp *wanted) {
  return wanted ? ANSWER(device, 0) : cudaErrorInvalidValue;
}

static cudaError_t set_flags(Device *device, unsigned flags) {
  unsigned schedule = flags & cudaDeviceScheduleMask;
  if (flags & ~cudaDeviceMask || schedule & (schedule - 1)) return cudaErrorInvalidValue;
  device->flags = flags;
  return cudaSuccess;
}

cudaError_t emu_cudaInitDevice(int device, unsigned deviceFlags, unsigned flags) {
  if (!device_exists(device)) return cudaErrorInvalidDevice;
  if (flags & ~cudaInitDeviceFlagsAreValid) return cudaErrorInvalidValue;
  return flags ? set_flags(&devices[device], deviceFlags) : cudaSuccess;
}

cudaError_t emu_cudaSetDeviceFlags(unsigned flags) { return set_flags(current_device(), flags); }

cudaError_t emu_cudaGetDeviceFlags(unsigned *flags) {
  return ANSWER(flags, current_device()->flags | cudaDeviceMapHost);
}

cudaError_t emu_cudaDeviceGetLimit(size_t *value, enum cudaLimit limit) {
  if ((unsigned)limit >= LIMIT_COUNT) return cudaErrorInvalidValue;
  return ANSWER(value, current_device()->limits[limit]);
}

cudaError_t emu_cudaDeviceSetLimit(enum cudaLimit limit, size_t value) {
  Device *device = current_device();
  if ((unsigned)limit >= LIMIT_COUNT) return cudaErrorInvalidValue;
  TRY(emu_cudaDeviceSynchronize());
  switch (limit) {
    case cudaLimitStackSize:
      if (value > MAX_STACK_BYTES)
        return refuse(cudaErrorInvalidValue, "a thread's stack can have at most %d bytes",
                      MAX_STACK_BYTES);
      value = align_up(value, STACK_UNIT);
      break;
    case cudaLimitPrintfFifoSize:
      if (device->has_printed)
        return refuse(cudaErrorInvalidValue, "this limit is fixed once a kernel has used printf");
      break;
    case cudaLimitMallocHeapSize:
      TRY(modules_load(device));
      if (!exec_context_set_heap_size(device->context, value))
        return refuse(cudaErrorInvalidValue, "this limit is fixed once a kernel has used malloc");
      break;
    case cudaLimitMaxL2FetchGranularity:
      if (value > MAX_FETCH_GRANULARITY) return cudaErrorInvalidValue;
      break;
    case cudaLimitPersistingL2CacheSize:
      if (!card.persistingL2CacheMaxSize) return cudaErrorUnsupportedLimit;
      value = smaller_size(value, card.persistingL2CacheMaxSize);
      break;
    default: break;
  }
  device->limits[limit] = value;
  return cudaSuccess;
}

cudaError_t emu_cudaDeviceGetCacheConfig(enum cudaFuncCache *config) {
  return ANSWER(config, current_device()->cache_config);
}

cudaError_t emu_cudaDeviceSetCacheConfig(enum cudaFuncCache config) {
  if ((unsigned)config > cudaFuncCachePreferEqual) return cudaErrorInvalidValue;
  current_device()->cache_config = config;
  return cudaSuccess;
}

// The banks of these cards have one width, whatever is asked for.
cudaError_t emu_cudaDeviceGetSharedMemConfig(enum cudaSharedMemConfig *config) {
  return ANSWER(config, cudaSharedMemBankSizeFourByte);
}

cudaError_t emu_cudaDeviceSetSharedMemConfig(enum cudaSharedMemConfig config) {
  return (unsigned)config > cudaSharedMemBankSizeEightByte ? cudaErrorInvalidValue : cudaSuccess;
}

// These steer a cache and an outside profiler. Neither exists here, and no result depends on them.
cudaError_t emu_cudaCtxResetPersistingL2Cache(void) { return cudaSuccess; }
cudaError_t emu_cudaProfilerStart(void) { return cudaSuccess; }
cudaError_t emu_cudaProfilerStop(void) { return cudaSuccess; }

cudaError_t emu_cudaDeviceCanAccessPeer(int *can, int device, int peer) {
  if (!device_exists(device) || !device_exists(peer)) return cudaErrorInvalidDevice;
  return ANSWER(can, device != peer);
}

cudaError_t emu_cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
  Device *device = current_device();
  if (flags) return cudaErrorInvalidValue;
  if (!device_exists(peer)) return cudaErrorInvalidDevice;
  if (peer == device->ordinal) return cudaErrorPeerAccessUnsupported;
  if (device->peers & 1U << peer) return cudaErrorPeerAccessAlreadyEnabled;
  device->peers |= 1U << peer;
  return cudaSuccess;
}

cudaError_t emu_cudaDeviceDisablePeerAccess(int peer) {
  Device *device = current_device();
  if (!device_exists(peer)) return cudaErrorInvalidDevice;
  if (!(device->peers & 1U << peer)) return cudaErrorPeerAccessNotEnabled;
  device->peers &= ~(1U << peer);
  return cudaSuccess;
}

cudaError_t emu_cudaDeviceGetP2PAttribute(int *value, enum cudaDeviceP2PAttr attribute, int device,
                                          int peer) {
  if (!device_exists(device) || !device_exists(peer) || device == peer)
    return cudaErrorInvalidDevice;
  switch (attribute) {
    case cudaDevP2PAttrAccessSupported:
    case cudaDevP2PAttrNativeAtomicSupported:
    case cudaDevP2PAttrCudaArrayAccessSupported: return ANSWER(value, 1);
    case cudaDevP2PAttrPerformanceRank:
    case cudaDevP2PAttrOnlyPartialNativeAtomicSupported: return ANSWER(value, 0);
    default: return cudaErrorInvalidValue;
  }
}

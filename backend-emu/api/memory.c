// Allocating and freeing device, managed and pinned memory, and answering questions about it.
#include "backend-emu/api/memory.h"

#include <inttypes.h>

#include "backend-emu/api/graph/hooks.h"
#include "backend-emu/api/report.h"
#include "backend-emu/api/stream.h"
#include "support/os.h"
#include "support/settings.h"

enum { ALLOCATION_UNIT = 512, CONTEXT_BYTES = 4096 };

#define NOT_BLANK UINT64_MAX

static uint64_t kernels_finished;

static void destroy_on_reset(void *object) {
  allocation_retire(object);
  observe((HostEvent){.kind = HOST_FREE, .region = ((Allocation *)object)->region});
  allocation_destroy(object, current_site());
}

const HandleType allocation_type = {"allocation", destroy_on_reset};

static uint64_t share_of_card(const Region *region) {
  return region->kind == REGION_DEVICE ? align_up(region->size, ALLOCATION_UNIT) : 0;
}

// As on a GPU, a little is never free.
static uint64_t memory_available(const Device *device) {
  uint64_t used = device->memory_used + CONTEXT_BYTES;
  return card.totalGlobalMem > used ? card.totalGlobalMem - used : 0;
}

static cudaError_t check_room(RegionKind kind, size_t size, const Device *device) {
  if (kind == REGION_DEVICE && size > memory_available(device))
    return refuse(cudaErrorMemoryAllocation,
                  "%zu bytes were asked for, and the emulated card has %" PRIu64
                  " free of %zu (CUEMU_MEMORY sets its size)",
                  size, memory_available(device), card.totalGlobalMem);
  if (size > card.totalGlobalMem && size > os_usable_memory())
    return refuse(cudaErrorMemoryAllocation, "%zu bytes are more than this machine has", size);
  return cudaSuccess;
}

static cudaError_t track(Region *region, Device *device, Allocation **made) {
  Allocation *allocation = region ? malloc(sizeof *allocation) : NULL;
  if (!allocation) {
    if (region) region_destroy(region, NULL);
    return refuse(cudaErrorMemoryAllocation, "this machine has run out of memory or address space");
  }
  bool blank = region->kind == REGION_DEVICE && !setting_number(SETTING_STRICT);
  *allocation = (Allocation){.region = region, .blank_until = blank ? kernels_finished : NOT_BLANK};
  handle_add(&allocation->handle, &allocation_type, (void *)(uintptr_t)region->base, allocation,
             device);
  device->memory_used += share_of_card(region);
  observe((HostEvent){.kind = HOST_ALLOCATE, .region = region});
  *made = allocation;
  return cudaSuccess;
}

cudaError_t allocation_create(RegionKind kind, size_t size, Device *device, Allocation **made) {
  TRY(check_room(kind, size, device));
  host_faults_explain();
  return track(region_create(kind, size, device->ordinal, NULL, current_site()), device, made);
}

void allocation_retire(Allocation *allocation) {
  if (allocation->retired) return;
  allocation->retired = true;
  allocation->handle.device->memory_used -= share_of_card(allocation->region);
  if (allocation->pool) pool_forget(allocation);
}

void allocation_destroy(Allocation *allocation, const CallSite *site) {
  handle_remove(&allocation->handle);
  region_destroy(allocation->region, site);
  free(allocation);
}

static Allocation *allocation_of(const Region *region) {
  return handle_find(&allocation_type, (void *)(uintptr_t)region->base);
}

bool region_is_blank(const Region *region) {
  const Allocation *allocation = allocation_of(region);
  return allocation && allocation->blank_until == kernels_finished;
}

void region_note_written(const Region *region) {
  Allocation *allocation = allocation_of(region);
  if (allocation) allocation->blank_until = NOT_BLANK;
}

void memory_note_kernel_finished(void) { kernels_finished++; }

static cudaError_t allocate(void **pointer, RegionKind kind, size_t size, unsigned flags) {
  if (!pointer)
    return refuse(cudaErrorInvalidValue,
                  "it needs the address of the pointer to set, as in &pointer");
  *pointer = NULL;
  if (!size) return cudaSuccess;
  Allocation *allocation;
  TRY(allocation_create(kind, size, current_device(), &allocation));
  allocation->region->flags = flags;
  *pointer = (void *)(uintptr_t)allocation->region->base;
  return cudaSuccess;
}

cudaError_t emu_cudaMalloc(void **pointer, size_t size) {
  return allocate(pointer, REGION_DEVICE, size, 0);
}

cudaError_t emu_cudaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height) {
  if (!pitch) return cudaErrorInvalidValue;
  size_t row = align_up(width, ALLOCATION_UNIT), size;
  if (row < width || __builtin_mul_overflow(row, height, &size)) return cudaErrorMemoryAllocation;
  TRY(emu_cudaMalloc(pointer, size));
  *pitch = size ? row : 0;
  return cudaSuccess;
}

cudaError_t emu_cudaMalloc3D(struct cudaPitchedPtr *pitched, struct cudaExtent extent) {
  size_t rows;
  if (!pitched) return cudaErrorInvalidValue;
  if (__builtin_mul_overflow(extent.height, extent.depth, &rows)) return cudaErrorMemoryAllocation;
  *pitched = (struct cudaPitchedPtr){.xsize = extent.width, .ysize = extent.height};
  return emu_cudaMallocPitch(&pitched->ptr, &pitched->pitch, extent.width, rows);
}

cudaError_t emu_cudaMallocManaged(void **pointer, size_t size, unsigned flags) {
  if (!size || (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost))
    return cudaErrorInvalidValue;
  return allocate(pointer, REGION_MANAGED, size, flags);
}

cudaError_t emu_cudaHostAlloc(void **pointer, size_t size, unsigned flags) {
  if (flags & ~(cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined))
    return cudaErrorInvalidValue;
  return allocate(pointer, REGION_PINNED, size, flags);
}

cudaError_t emu_cudaMallocHost(void **pointer, size_t size) {
  return emu_cudaHostAlloc(pointer, size, cudaHostAllocDefault);
}

static Allocation *find_live(const void *pointer, RegionKind kind) {
  Allocation *allocation = handle_find(&allocation_type, pointer);
  return allocation && !allocation->retired && allocation->region->kind == kind ? allocation : NULL;
}

cudaError_t allocation_to_free(void *pointer, Allocation **found) {
  *found = find_live(pointer, REGION_DEVICE);
  if (!*found) *found = find_live(pointer, REGION_MANAGED);
  if (*found) return cudaSuccess;
  refuse_address("the pointer", (uintptr_t)pointer,
                 "this frees, once, what cudaMalloc or cudaMallocManaged returned");
  return cudaErrorInvalidValue;
}

// Any device may be using the memory.
static cudaError_t free_when_idle(Allocation *allocation) {
  const void *key = allocation->handle.key;
  allocation_retire(allocation);
  devices_wait();
  observe((HostEvent){.kind = HOST_SYNCHRONIZE, .device = EVERY_DEVICE});
  // Another thread may have reset the device meanwhile.
  if ((allocation = handle_find(&allocation_type, key))) {
    observe((HostEvent){.kind = HOST_FREE, .region = allocation->region});
    allocation_destroy(allocation, current_site());
  }
  return device_settle(current_device());
}

cudaError_t emu_cudaFree(void *pointer) {
  if (!pointer) return cudaSuccess;
  if (is_graph_memory(pointer)) return graph_memory_free(pointer, NULL);
  Allocation *allocation;
  TRY(allocation_to_free(pointer, &allocation));
  return free_when_idle(allocation);
}

cudaError_t emu_cudaFreeHost(void *pointer) {
  if (!pointer) return cudaSuccess;
  Allocation *allocation = find_live(pointer, REGION_PINNED);
  if (allocation) return free_when_idle(allocation);
  return refuse_address("the pointer", (uintptr_t)pointer,
                        "this frees, once, what cudaMallocHost or cudaHostAlloc returned");
}

cudaError_t emu_cudaHostRegister(void *pointer, size_t size, unsigned flags) {
  uintptr_t address = (uintptr_t)pointer;
  if (flags & (cudaHostRegisterIoMemory | cudaHostRegisterReadOnly))
    return refuse(cudaErrorNotSupported, "the emulator cannot register I/O or read-only memory");
  if (!size || address + size < address ||
      flags & ~(cudaHostRegisterPortable | cudaHostRegisterMapped))
    return cudaErrorInvalidValue;
  if (!pointer || address_in_arena(address))
    return refuse_address("the pointer", address,
                          "only the program's own memory can be registered");
  if (region_overlaps_adopted(address, size)) return cudaErrorHostMemoryAlreadyRegistered;
  Allocation *allocation;
  TRY(track(
      region_adopt(REGION_REGISTERED, pointer, size, this_thread.device, NULL, current_site()),
      current_device(), &allocation));
  allocation->region->flags = flags;
  return cudaSuccess;
}

cudaError_t emu_cudaHostUnregister(void *pointer) {
  Allocation *allocation = find_live(pointer, REGION_REGISTERED);
  if (allocation) return free_when_idle(allocation);
  return !pointer || region_at((uintptr_t)pointer) ? cudaErrorInvalidValue
                                                   : cudaErrorHostMemoryNotRegistered;
}

static enum cudaMemoryType type_of(const Region *region) {
  if (!region) return cudaMemoryTypeUnregistered;
  if (region->kind == REGION_MANAGED) return cudaMemoryTypeManaged;
  return is_host_visible(region) ? cudaMemoryTypeHost : cudaMemoryTypeDevice;
}

cudaError_t emu_cudaHostGetDevicePointer(void **mapped, void *pointer, unsigned flags) {
  const Region *region = region_at((uintptr_t)pointer);
  if (!region || !is_host_visible(region))
    return refuse_address("the pointer", (uintptr_t)pointer,
                          "only memory from cudaHostAlloc or cudaHostRegister is mapped");
  return flags ? cudaErrorInvalidValue : ANSWER(mapped, pointer);
}

// With unified addressing, all pinned memory is mapped.
cudaError_t emu_cudaHostGetFlags(unsigned *flags, void *pointer) {
  const Region *region = region_at((uintptr_t)pointer);
  if (type_of(region) != cudaMemoryTypeHost) return cudaErrorInvalidValue;
  return ANSWER(flags, region->flags | cudaHostAllocMapped);
}

cudaError_t emu_cudaMemGetInfo(size_t *available, size_t *total) {
  if (available) *available = memory_available(current_device());
  if (total) *total = card.totalGlobalMem;
  return cudaSuccess;
}

cudaError_t emu_cudaPointerGetAttributes(struct cudaPointerAttributes *attributes,
                                         const void *pointer) {
  const Region *region = region_at((uintptr_t)pointer);
  if (!attributes) return cudaErrorInvalidValue;
  *attributes = (struct cudaPointerAttributes){
      .type = type_of(region),
      .device = region ? region->device : cudaInvalidDeviceId,
      .devicePointer = region ? (void *)pointer : NULL,
      .hostPointer = !region || is_host_visible(region) ? (void *)pointer : NULL,
  };
  return cudaSuccess;
}

// Stream-ordered allocation. Memory is made at once and freed in stream order. Pools only keep the
// accounts: no address is handed out twice, so that use after a free can be told.
#include "backend-emu/api/graph/hooks.h"
#include "backend-emu/api/memory.h"
#include "backend-emu/api/report.h"
#include "backend-emu/api/stream.h"

enum { CHUNK_BYTES = 32 << 20, ATTRIBUTE_COUNT = cudaMemPoolAttrUsedMemHigh + 1 };

typedef struct Pool {
  Handle handle;
  uint64_t attributes[ATTRIBUTE_COUNT];
  uint64_t max_size;
  uint32_t device_mask;
} Pool;

static void orphan(void *object, void *pool) {
  Allocation *allocation = object;
  if (allocation->pool == pool) allocation->pool = NULL;
}

static void destroy_pool(void *object) {
  Pool *pool = object;
  handles_visit(&allocation_type, orphan, pool);
  if (pool->handle.device->current_pool == pool) pool->handle.device->current_pool = NULL;
  handle_remove(&pool->handle);
  free(pool);
}

static const HandleType pool_type = {"memory pool", destroy_pool};

static Pool *create_pool(Device *device) {
  Pool *pool = calloc(1, sizeof *pool);
  if (!pool) return NULL;
  for (int i = cudaMemPoolReuseFollowEventDependencies; i < cudaMemPoolAttrReleaseThreshold; i++)
    pool->attributes[i] = 1;
  pool->device_mask = 1U << device->ordinal;
  handle_add(&pool->handle, &pool_type, pool, pool, device);
  return pool;
}

static cudaError_t pool_find(cudaMemPool_t handle, Pool **pool) {
  return handle_require_value(&pool_type, handle, (void **)pool);
}

// Keeps what is in use, and up to `spare` in all.
static void trim(Pool *pool, uint64_t spare) {
  uint64_t *values = pool->attributes;
  uint64_t kept = larger(values[cudaMemPoolAttrUsedMemCurrent],
                         smaller_size(values[cudaMemPoolAttrReservedMemCurrent], spare));
  values[cudaMemPoolAttrReservedMemCurrent] = align_up(kept, CHUNK_BYTES);
}

static void charge(Pool *pool, uint64_t size) {
  uint64_t *values = pool->attributes;
  values[cudaMemPoolAttrUsedMemCurrent] += size;
  trim(pool, UINT64_MAX);
  values[cudaMemPoolAttrUsedMemHigh] =
      larger(values[cudaMemPoolAttrUsedMemHigh], values[cudaMemPoolAttrUsedMemCurrent]);
  values[cudaMemPoolAttrReservedMemHigh] =
      larger(values[cudaMemPoolAttrReservedMemHigh], values[cudaMemPoolAttrReservedMemCurrent]);
}

void pool_forget(Allocation *allocation) {
  Pool *pool = allocation->pool;
  pool->attributes[cudaMemPoolAttrUsedMemCurrent] -= allocation->region->size;
  trim(pool, pool->attributes[cudaMemPoolAttrReleaseThreshold]);
  allocation->pool = NULL;
}

cudaError_t emu_cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device) {
  if (!device_exists(device)) return cudaErrorInvalidDevice;
  Device *owner = &devices[device];
  if (!owner->default_pool) owner->default_pool = create_pool(owner);
  return owner->default_pool ? ANSWER(pool, (cudaMemPool_t)owner->default_pool)
                             : cudaErrorMemoryAllocation;
}

cudaError_t emu_cudaDeviceGetMemPool(cudaMemPool_t *pool, int device) {
  if (device_exists(device) && devices[device].current_pool)
    return ANSWER(pool, (cudaMemPool_t)devices[device].current_pool);
  return emu_cudaDeviceGetDefaultMemPool(pool, device);
}

cudaError_t emu_cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  Pool *found;
  if (!device_exists(device)) return cudaErrorInvalidDevice;
  TRY(pool_find(pool, &found));
  if (found->handle.device != &devices[device]) return cudaErrorInvalidValue;
  devices[device].current_pool = found;
  return cudaSuccess;
}

static bool names_device(struct cudaMemLocation location) {
  return location.type == cudaMemLocationTypeDevice && device_exists(location.id);
}

cudaError_t emu_cudaMemPoolCreate(cudaMemPool_t *pool, const struct cudaMemPoolProps *properties) {
  if (!pool || !properties || !properties->allocType) return cudaErrorInvalidValue;
  if (properties->allocType != cudaMemAllocationTypePinned || properties->handleTypes ||
      properties->location.type > cudaMemLocationTypeDevice)
    return refuse(cudaErrorNotSupported,
                  "the emulator's pools hold device memory of this process only");
  if (!names_device(properties->location)) return cudaErrorInvalidValue;
  Pool *made = create_pool(&devices[properties->location.id]);
  if (!made) return cudaErrorMemoryAllocation;
  made->max_size = align_up(properties->maxSize, CHUNK_BYTES);
  *pool = (cudaMemPool_t)made;
  return cudaSuccess;
}

cudaError_t emu_cudaMemPoolDestroy(cudaMemPool_t pool) {
  Pool *found;
  TRY(pool_find(pool, &found));
  if (found == found->handle.device->default_pool)
    return refuse(cudaErrorInvalidValue, "a device's default pool cannot be destroyed");
  destroy_pool(found);
  return cudaSuccess;
}

static bool is_attribute(enum cudaMemPoolAttr attribute) {
  return attribute > 0 && (int)attribute < ATTRIBUTE_COUNT;
}
static bool is_switch(enum cudaMemPoolAttr attribute) {
  return attribute < cudaMemPoolAttrReleaseThreshold;
}

cudaError_t emu_cudaMemPoolGetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute,
                                        void *value) {
  Pool *found;
  TRY(pool_find(pool, &found));
  if (!is_attribute(attribute)) return cudaErrorInvalidValue;
  if (is_switch(attribute)) return ANSWER((int *)value, (int)found->attributes[attribute]);
  return ANSWER((uint64_t *)value, found->attributes[attribute]);
}

cudaError_t emu_cudaMemPoolSetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute,
                                        void *value) {
  Pool *found;
  TRY(pool_find(pool, &found));
  if (!value || !is_attribute(attribute)) return cudaErrorInvalidValue;
  uint64_t number = is_switch(attribute) ? *(int *)value != 0 : *(uint64_t *)value;
  // Of the accounts, only a high-water mark can be set, and only to zero.
  bool is_mark =
      attribute == cudaMemPoolAttrReservedMemHigh || attribute == cudaMemPoolAttrUsedMemHigh;
  if (attribute > cudaMemPoolAttrReleaseThreshold && (!is_mark || number))
    return cudaErrorInvalidValue;
  found->attributes[attribute] = number;
  charge(found, 0);
  return cudaSuccess;
}

cudaError_t emu_cudaMemPoolTrimTo(cudaMemPool_t pool, size_t keep) {
  Pool *found;
  TRY(pool_find(pool, &found));
  trim(found, keep);
  return cudaSuccess;
}

cudaError_t emu_cudaMemPoolGetAccess(enum cudaMemAccessFlags *flags, cudaMemPool_t pool,
                                     struct cudaMemLocation *location) {
  Pool *found;
  TRY(pool_find(pool, &found));
  if (!location || !names_device(*location)) return cudaErrorInvalidValue;
  bool open = found->device_mask & 1U << location->id;
  return ANSWER(flags, open ? cudaMemAccessFlagsProtReadWrite : cudaMemAccessFlagsProtNone);
}

static void apply_access(void *object, void *pool) {
  Allocation *allocation = object;
  if (allocation->pool == pool) allocation->region->device_mask = allocation->pool->device_mask;
}

cudaError_t emu_cudaMemPoolSetAccess(cudaMemPool_t pool, const struct cudaMemAccessDesc *list,
                                     size_t count) {
  Pool *found;
  TRY(pool_find(pool, &found));
  uint32_t mask = found->device_mask;
  for (size_t i = 0; i < count; i++) {
    if (!list || !names_device(list[i].location)) return cudaErrorInvalidValue;
    uint32_t bit = 1U << list[i].location.id;
    mask = list[i].flags == cudaMemAccessFlagsProtNone ? mask & ~bit : mask | bit;
  }
  if (!(mask & 1U << found->handle.device->ordinal)) return cudaErrorInvalidDevice;
  found->device_mask = mask;
  handles_visit(&allocation_type, apply_access, found);
  return cudaSuccess;
}

static cudaError_t capture_allocation(void **pointer, size_t size, const Pool *pool,
                                      Stream *stream) {
  struct cudaMemAccessDesc access[ADDRESS_SPACE_MAX_DEVICES];
  struct cudaGraphNodeParams node = {.type = cudaGraphNodeTypeMemAlloc};
  int owner = pool->handle.device->ordinal;
  node.alloc = (struct cudaMemAllocNodeParamsV2){
      .poolProps = {.allocType = cudaMemAllocationTypePinned,
                    .location = {cudaMemLocationTypeDevice, owner}},
      .accessDescs = access,
      .bytesize = size};
  for (int i = 0; i < device_count; i++)
    if (i != owner && pool->device_mask & 1U << i)
      access[node.alloc.accessDescCount++] = (struct cudaMemAccessDesc){
          {cudaMemLocationTypeDevice, i}, cudaMemAccessFlagsProtReadWrite};
  TRY(capture_node(stream, &node));
  *pointer = node.alloc.dptr;
  return cudaSuccess;
}

cudaError_t emu_cudaMallocFromPoolAsync(void **pointer, size_t size, cudaMemPool_t pool,
                                        cudaStream_t stream) {
  Pool *found;
  Stream *queue;
  TRY(stream_find(stream, &queue));
  TRY(pool_find(pool, &found));
  TRY(ANSWER(pointer, NULL));
  if (!size) return cudaSuccess;
  if (queue->capture) return capture_allocation(pointer, size, found, queue);
  if (found->max_size && size > found->max_size - found->attributes[cudaMemPoolAttrUsedMemCurrent])
    return refuse(cudaErrorMemoryAllocation, "%zu more bytes would exceed the pool's maxSize",
                  size);
  Allocation *allocation;
  TRY(allocation_create(REGION_DEVICE, size, found->handle.device, &allocation));
  allocation->pool = found;
  apply_access(allocation, found);
  charge(found, size);
  *pointer = (void *)(uintptr_t)allocation->region->base;
  return cudaSuccess;
}

cudaError_t emu_cudaMallocAsync(void **pointer, size_t size, cudaStream_t stream) {
  Stream *queue;
  cudaMemPool_t pool;
  TRY(stream_find(stream, &queue));
  TRY(emu_cudaDeviceGetMemPool(&pool, queue->device->ordinal));
  return emu_cudaMallocFromPoolAsync(pointer, size, pool, stream);
}

typedef struct {
  Operation header;
  const void *pointer;
  CallSite site;
} FreeOperation;

static cudaError_t run_free(const Operation *operation, Task *task) {
  (void)task;
  const FreeOperation *release = (const FreeOperation *)operation;
  Allocation *allocation = handle_find(&allocation_type, release->pointer);
  if (!allocation) return cudaSuccess;
  allocation_retire(allocation);
  allocation_destroy(allocation, &release->site);
  return cudaSuccess;
}

static void describe_free(const Operation *operation, HostEvent *event) {
  event->kind = HOST_FREE;
  event->region = region_near((uintptr_t)((const FreeOperation *)operation)->pointer);
}

static const OperationType free_type = {.run = run_free, .describe = describe_free};

cudaError_t emu_cudaFreeAsync(void *pointer, cudaStream_t stream) {
  Stream *queue;
  Allocation *allocation;
  TRY(stream_find(stream, &queue));
  if (!pointer) return cudaSuccess;
  if (queue->capture)
    return capture_node(
        queue, &(struct cudaGraphNodeParams){.type = cudaGraphNodeTypeMemFree, .free = {pointer}});
  if (is_graph_memory(pointer)) return graph_memory_free(pointer, queue);
  TRY(allocation_to_free(pointer, &allocation));
  FreeOperation *release = operation_create(&free_type, RUN_AT_ONCE, sizeof *release);
  if (!release) return cudaErrorMemoryAllocation;
  release->pointer = pointer;
  release->site = *current_site();
  TRY(stream_submit(queue, &release->header));
  // Later allocations may count on this memory, as they could on a GPU.
  if ((allocation = handle_find(&allocation_type, pointer))) allocation_retire(allocation);
  return cudaSuccess;
}

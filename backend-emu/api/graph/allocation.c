// The memory of allocation nodes. Its address and its bytes last as long as its node, or longer if
// the program has yet to free it. Launches and frees change only the accounts, in program order.
#include <inttypes.h>

#include "backend-emu/api/graph/graph.h"
#include "backend-emu/api/graph/hooks.h"
#include "backend-emu/api/memory.h"
#include "backend-emu/api/report.h"

enum { CHUNK_BYTES = 32 << 20 };

struct GraphMemory {
  Handle handle;  // keyed by the address
  Region *region; // null after a reset
  unsigned references;
  bool is_allocated; // which holds a reference
  uint64_t owner;    // the id of the graph that allocates it
  bool is_freed_by_owner;
  struct cudaMemAccessDesc access[];
};

static void drop_region(GraphMemory *memory) {
  handle_remove(&memory->handle);
  region_destroy(memory->region, NULL);
  memory->region = NULL;
}

void graph_memory_retain(GraphMemory *memory) { memory->references++; }

void graph_memory_release(GraphMemory *memory) {
  if (--memory->references) return;
  if (memory->region) drop_region(memory);
  free(memory);
}

static void destroy_on_reset(void *object) {
  GraphMemory *memory = object;
  drop_region(memory);
  if (memory->is_allocated) graph_memory_release(memory);
}

static const HandleType memory_type = {"graph allocation", destroy_on_reset};

static bool is_device(struct cudaMemLocation location) {
  return location.type == cudaMemLocationTypeDevice && device_exists(location.id);
}

static cudaError_t check_request(const struct cudaMemAllocNodeParamsV2 *request) {
  const struct cudaMemPoolProps *pool = &request->poolProps;
  if (pool->allocType != cudaMemAllocationTypePinned || pool->handleTypes ||
      !is_device(pool->location))
    return refuse(
        cudaErrorInvalidValue,
        "poolProps must ask for cudaMemAllocationTypePinned on a device, with no handles");
  for (size_t i = 0; i < request->accessDescCount; i++)
    if (!request->accessDescs || !is_device(request->accessDescs[i].location))
      return cudaErrorInvalidValue;
  if (!request->bytesize) return refuse(cudaErrorInvalidValue, "the size is zero");
  if (request->bytesize <= card.totalGlobalMem) return cudaSuccess;
  return refuse(cudaErrorMemoryAllocation, "%zu bytes are more than the emulated card has",
                request->bytesize);
}

cudaError_t graph_memory_create(struct cudaMemAllocNodeParamsV2 *parameters, GraphMemory **made) {
  TRY(check_request(parameters));
  int device = parameters->poolProps.location.id;
  GraphMemory *memory =
      calloc(1, sizeof *memory + parameters->accessDescCount * sizeof *memory->access);
  if (memory)
    memory->region =
        region_create(REGION_DEVICE, parameters->bytesize, device, NULL, current_site());
  if (!memory || !memory->region) {
    free(memory);
    return cudaErrorMemoryAllocation;
  }
  for (size_t i = 0; i < parameters->accessDescCount; i++) {
    memory->access[i] = parameters->accessDescs[i];
    if (memory->access[i].flags) memory->region->device_mask |= 1U << memory->access[i].location.id;
  }
  host_faults_explain();
  memory->references = 1;
  parameters->accessDescs = parameters->accessDescCount ? memory->access : NULL;
  parameters->dptr = (void *)(uintptr_t)memory->region->base;
  handle_add(&memory->handle, &memory_type, parameters->dptr, memory, &devices[device]);
  *made = memory;
  return cudaSuccess;
}

cudaError_t graph_memory_claim(void *pointer, GraphMemory **found) {
  GraphMemory *memory = handle_find(&memory_type, pointer);
  if (!memory)
    return refuse_address("the pointer", (uintptr_t)pointer,
                          "a graph can free only what a graph allocates");
  if (memory->is_freed_by_owner)
    return refuse(cudaErrorInvalidValue, "the graph that allocates this memory frees it already");
  graph_memory_retain(*found = memory);
  return cudaSuccess;
}

void graph_memory_attach(GraphMemory *memory, const Node *node) {
  if (!memory->owner) memory->owner = node->graph->id;
  if (node_type(node) == cudaGraphNodeTypeMemFree && node->graph->id == memory->owner)
    memory->is_freed_by_owner = true;
}

// A device keeps what its graphs have needed until it is trimmed.
static void reserve(Device *device, uint64_t at_least) {
  uint64_t reserved = larger(at_least, align_up(device->graph_memory.allocated, CHUNK_BYTES));
  device->memory_used += reserved - device->graph_memory.reserved;
  device->graph_memory.reserved = reserved;
  for (size_t i = 0; i < COUNT_OF(device->graph_memory.peaks); i++)
    device->graph_memory.peaks[i] = larger(device->graph_memory.peaks[i], reserved);
}

static cudaError_t check_survived(const GraphMemory *memory) {
  if (memory->region) return cudaSuccess;
  return refuse(cudaErrorInvalidValue, "a memory node is older than a reset of its device");
}

cudaError_t graph_memory_check(const Node *node, bool frees_on_launch) {
  const GraphMemory *memory = node->work.memory;
  TRY(check_survived(memory));
  if (node_type(node) == cudaGraphNodeTypeMemFree)
    return memory->is_allocated || memory->is_freed_by_owner
               ? cudaSuccess
               : refuse(cudaErrorInvalidValue, "the graph frees memory that is not allocated");
  if (memory->is_allocated)
    return frees_on_launch ? cudaSuccess
                           : refuse(cudaErrorInvalidValue,
                                    "what the graph allocated last time has not been freed; free "
                                    "it, or use cudaGraphInstantiateFlagAutoFreeOnLaunch");
  const Device *device = memory->handle.device;
  uint64_t in_use =
      device->memory_used - device->graph_memory.reserved + device->graph_memory.allocated;
  if (in_use + memory->region->size <= card.totalGlobalMem) return cudaSuccess;
  return refuse(cudaErrorMemoryAllocation, "the emulated card has no room for %" PRIu64 " bytes",
                memory->region->size);
}

typedef struct {
  Operation header;
  GraphMemory *memory;
} Release;

static cudaError_t run_release(const Operation *operation, Task *task) {
  (void)task;
  graph_memory_release(((const Release *)operation)->memory);
  return cudaSuccess;
}

static const OperationType release_type = {.run = run_release, .runs_after_fault = true};

static void deallocate(GraphMemory *memory, const Stream *stream) {
  memory->is_allocated = false;
  memory->handle.device->graph_memory.allocated -= memory->region->size;
  observe_stream(stream, (HostEvent){.kind = HOST_FREE, .region = memory->region});
}

static cudaError_t free_in_order(GraphMemory *memory, Stream *stream) {
  Release *release = operation_create(&release_type, RUN_AT_ONCE, sizeof *release);
  if (!release) return cudaErrorMemoryAllocation;
  release->memory = memory;
  deallocate(memory, stream);
  cudaError_t error = stream_submit(stream, &release->header);
  if (!error) return cudaSuccess;
  // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): what was not queued has not run
  memory->is_allocated = true;
  memory->handle.device->graph_memory.allocated += memory->region->size;
  return error;
}

cudaError_t graph_memory_launch(const Node *node, Stream *stream) {
  GraphMemory *memory = node->work.memory;
  TRY(check_survived(memory));
  if (node_type(node) == cudaGraphNodeTypeMemFree)
    return memory->is_allocated ? free_in_order(memory, stream) : cudaSuccess;
  if (memory->is_allocated) return cudaSuccess;
  Device *device = memory->handle.device;
  memory->is_allocated = true;
  graph_memory_retain(memory);
  device->graph_memory.allocated += memory->region->size;
  reserve(device, device->graph_memory.reserved);
  observe((HostEvent){.kind = HOST_ALLOCATE, .region = memory->region});
  return cudaSuccess;
}

bool is_graph_memory(const void *pointer) { return handle_find(&memory_type, pointer); }

cudaError_t graph_memory_free(void *pointer, Stream *stream) {
  GraphMemory *memory = handle_find(&memory_type, pointer);
  if (!memory->is_allocated)
    return refuse(cudaErrorInvalidValue,
                  "this memory of a graph has been freed, or the graph has not been launched");
  if (stream) return free_in_order(memory, stream);
  deallocate(memory, NULL);
  devices_wait();
  graph_memory_release(memory);
  return device_settle(current_device());
}

cudaError_t emu_cudaDeviceGraphMemTrim(int device) {
  if (!device_exists(device)) return cudaErrorInvalidDevice;
  reserve(&devices[device], 0);
  return cudaSuccess;
}

// Null for an attribute that is no high-water mark.
static uint64_t *peak_of(int device, enum cudaGraphMemAttributeType attribute) {
  uint64_t *peaks = devices[device].graph_memory.peaks;
  return attribute == cudaGraphMemAttrUsedMemHigh       ? &peaks[0]
         : attribute == cudaGraphMemAttrReservedMemHigh ? &peaks[1]
                                                        : NULL;
}

cudaError_t emu_cudaDeviceGetGraphMemAttribute(int device, enum cudaGraphMemAttributeType attribute,
                                               void *value) {
  if (!device_exists(device)) return cudaErrorInvalidDevice;
  if ((unsigned)attribute > cudaGraphMemAttrReservedMemHigh) return cudaErrorInvalidValue;
  const uint64_t *peak = peak_of(device, attribute);
  return ANSWER((uint64_t *)value, peak ? *peak : devices[device].graph_memory.reserved);
}

cudaError_t emu_cudaDeviceSetGraphMemAttribute(int device, enum cudaGraphMemAttributeType attribute,
                                               void *value) {
  if (!device_exists(device)) return cudaErrorInvalidDevice;
  uint64_t *peak = peak_of(device, attribute);
  if (!peak || !value || *(uint64_t *)value)
    return refuse(cudaErrorInvalidValue, "only a high-water mark can be set, and only to zero");
  *peak = devices[device].graph_memory.reserved;
  return cudaSuccess;
}

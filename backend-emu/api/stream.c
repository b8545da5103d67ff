// The program's streams: making and finding them, the default ones, and host functions in them.
#include "backend-emu/api/stream.h"

#include "backend-emu/api/graph/hooks.h"
#include "backend-emu/api/report.h"

enum { LEAST_PRIORITY = 0, GREATEST_PRIORITY = -5 };

static void destroy_stream(void *object) {
  Stream *stream = object;
  if (stream->capture) capture_forget_stream(stream);
  handle_remove(&stream->handle);
  stream_abandon(stream);
}

static const HandleType stream_type = {"stream", destroy_stream};
// Keyed by its owner, a device or a byte of own_stream_keys, so that the program cannot name it.
static const HandleType default_stream_type = {"stream", destroy_stream};

static _Thread_local char own_stream_keys[ADDRESS_SPACE_MAX_DEVICES];

static Stream *create_stream(const HandleType *type, const void *key, unsigned flags) {
  static unsigned long long last_id;
  Stream *stream = calloc(1, sizeof *stream);
  if (!stream) return NULL;
  stream->device = current_device();
  stream->flags = flags;
  stream->id = ++last_id;
  stream->attributes[cudaLaunchAttributeSynchronizationPolicy].syncPolicy = cudaSyncPolicyAuto;
  handle_add(&stream->handle, type, key ? key : stream, stream, stream->device);
  return stream;
}

static Stream *legacy_stream(void) {
  Device *device = current_device();
  if (!device->legacy_stream)
    device->legacy_stream = create_stream(&default_stream_type, device, 0);
  return device->legacy_stream;
}

static void destroy_own_streams(void *keys) {
  emu_lock();
  for (int i = 0; i < device_count; i++) {
    Stream *stream = handle_find(&default_stream_type, (char *)keys + i);
    if (stream) destroy_stream(stream);
  }
  emu_unlock();
}

static Stream *own_stream(void) {
  static pthread_key_t at_thread_exit;
  static bool has_key;
  const char *key = &own_stream_keys[this_thread.device];
  Stream *stream = handle_find(&default_stream_type, key);
  if (stream) return stream;
  if (!has_key) has_key = pthread_key_create(&at_thread_exit, destroy_own_streams) == 0;
  if (!has_key || pthread_setspecific(at_thread_exit, own_stream_keys) != 0) return NULL;
  return create_stream(&default_stream_type, key, 0);
}

cudaError_t stream_find(cudaStream_t handle, Stream **stream) {
  if (!handle) handle = this_thread.call->per_thread ? cudaStreamPerThread : cudaStreamLegacy;
  if (handle == cudaStreamLegacy || handle == cudaStreamPerThread) {
    *stream = handle == cudaStreamLegacy ? legacy_stream() : own_stream();
    if (!*stream) return cudaErrorMemoryAllocation;
  } else if (!(*stream = handle_require(&stream_type, handle))) {
    return cudaErrorInvalidResourceHandle;
  }
  stream_hold(*stream);
  return capture_admit_stream(*stream);
}

// A priority is a hint. It is remembered, but all streams are served alike.
static void set_priority(Stream *stream, int priority) {
  if (priority < GREATEST_PRIORITY) priority = GREATEST_PRIORITY;
  if (priority > LEAST_PRIORITY) priority = LEAST_PRIORITY;
  stream->attributes[cudaLaunchAttributePriority].priority = priority;
}

cudaError_t emu_cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority) {
  if (!stream || flags & ~cudaStreamNonBlocking) return cudaErrorInvalidValue;
  Stream *made = create_stream(&stream_type, NULL, flags);
  if (!made) return cudaErrorMemoryAllocation;
  set_priority(made, priority);
  *stream = (cudaStream_t)made;
  return cudaSuccess;
}

cudaError_t emu_cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) {
  return emu_cudaStreamCreateWithPriority(stream, flags, LEAST_PRIORITY);
}

cudaError_t emu_cudaStreamCreate(cudaStream_t *stream) {
  return emu_cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

cudaError_t emu_cudaStreamDestroy(cudaStream_t stream) {
  Stream *found = handle_require(&stream_type, stream);
  if (!found) return cudaErrorInvalidResourceHandle;
  destroy_stream(found);
  return cudaSuccess;
}

cudaError_t emu_cudaDeviceGetStreamPriorityRange(int *least, int *greatest) {
  if (least) *least = LEAST_PRIORITY;
  if (greatest) *greatest = GREATEST_PRIORITY;
  return cudaSuccess;
}

cudaError_t emu_cudaStreamGetFlags(cudaStream_t stream, unsigned *flags) {
  Stream *found;
  TRY(stream_find(stream, &found));
  return ANSWER(flags, found->flags);
}

cudaError_t emu_cudaStreamGetPriority(cudaStream_t stream, int *priority) {
  Stream *found;
  TRY(stream_find(stream, &found));
  return ANSWER(priority, found->attributes[cudaLaunchAttributePriority].priority);
}

cudaError_t emu_cudaStreamGetDevice(cudaStream_t stream, int *device) {
  Stream *found;
  TRY(stream_find(stream, &found));
  return ANSWER(device, found->device->ordinal);
}

cudaError_t emu_cudaStreamGetId(cudaStream_t stream, unsigned long long *id) {
  Stream *found;
  TRY(stream_find(stream, &found));
  return ANSWER(id, found->id);
}

static bool is_stream_attribute(cudaStreamAttrID attribute) {
  return attribute == cudaStreamAttributeAccessPolicyWindow ||
         attribute == cudaStreamAttributeSynchronizationPolicy ||
         attribute == cudaStreamAttributePriority ||
         attribute == cudaStreamAttributeMemSyncDomainMap ||
         attribute == cudaStreamAttributeMemSyncDomain;
}

cudaError_t emu_cudaStreamGetAttribute(cudaStream_t stream, cudaStreamAttrID attribute,
                                       cudaStreamAttrValue *value) {
  Stream *found;
  TRY(stream_find(stream, &found));
  return is_stream_attribute(attribute) ? ANSWER(value, found->attributes[attribute])
                                        : cudaErrorInvalidValue;
}

cudaError_t emu_cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID attribute,
                                       const cudaStreamAttrValue *value) {
  Stream *found;
  TRY(stream_find(stream, &found));
  if (!value || !is_stream_attribute(attribute)) return cudaErrorInvalidValue;
  found->attributes[attribute] = *value;
  if (attribute == cudaStreamAttributePriority) set_priority(found, value->priority);
  return cudaSuccess;
}

cudaError_t emu_cudaStreamCopyAttributes(cudaStream_t dst, cudaStream_t src) {
  Stream *to, *from;
  TRY(stream_find(dst, &to));
  TRY(stream_find(src, &from));
  for (size_t i = 0; i < COUNT_OF(to->attributes); i++) to->attributes[i] = from->attributes[i];
  return cudaSuccess;
}

static cudaError_t synchronize(const Stream *stream) {
  Device *device = stream->device;
  HostEvent synchronised = on_stream(stream, (HostEvent){.kind = HOST_SYNCHRONIZE});
  stream_wait(stream);
  observe(synchronised);
  return device_settle(device);
}

cudaError_t stream_end_launch(const Stream *stream) {
  return launches_block ? synchronize(stream) : cudaSuccess;
}

cudaError_t emu_cudaStreamSynchronize(cudaStream_t stream) {
  Stream *found;
  TRY(stream_find(stream, &found));
  return synchronize(found);
}

cudaError_t emu_cudaStreamQuery(cudaStream_t stream) {
  Stream *found;
  TRY(stream_find(stream, &found));
  return stream_is_busy(found) ? cudaErrorNotReady : emu_cudaStreamSynchronize(stream);
}

typedef struct {
  Operation header;
  cudaHostFn_t function; // or else:
  cudaStreamCallback_t callback;
  cudaStream_t stream;
  void *data;
} HostOperation;

static cudaError_t run_on_host(const Operation *operation, Task *task) {
  const HostOperation *host = (const HostOperation *)operation;
  cudaError_t status = task->stream->device->fault;
  device_flush(task->stream->device);
  observe_host(&(HostEvent){.kind = HOST_CALLBACK});
  unsigned ticket = address_space_enter(); // a library works on views of device memory
  emu_unlock();
  this_thread.in_callback = true;
  if (host->function)
    host->function(host->data);
  else
    host->callback(host->stream, status, host->data);
  this_thread.in_callback = false;
  emu_lock();
  address_space_leave(ticket);
  return cudaSuccess;
}

static void function_as_node(const Operation *operation, struct cudaGraphNodeParams *node) {
  const HostOperation *host = (const HostOperation *)operation;
  node->type = cudaGraphNodeTypeHost;
  node->host = (struct cudaHostNodeParamsV2){host->function, host->data};
}

static const OperationType function_type = {.run = run_on_host, .as_node = function_as_node};
static const OperationType callback_type = {.run = run_on_host, .runs_after_fault = true};

static Operation *create_host_operation(const OperationType *type, HostOperation contents) {
  HostOperation *host = operation_create(type, RUN_ON_CALLBACK_THREAD, sizeof *host);
  if (!host) return NULL;
  contents.header = host->header;
  *host = contents;
  return &host->header;
}

Operation *host_function_create(cudaHostFn_t function, void *data) {
  return create_host_operation(&function_type, (HostOperation){.function = function, .data = data});
}

cudaError_t emu_cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *data) {
  Stream *found;
  TRY(stream_find(stream, &found));
  return function ? stream_submit(found, host_function_create(function, data))
                  : cudaErrorInvalidValue;
}

cudaError_t emu_cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback,
                                      void *data, unsigned flags) {
  Stream *found;
  TRY(stream_find(stream, &found));
  if (!callback || flags) return cudaErrorInvalidValue;
  HostOperation contents = {.callback = callback, .stream = stream, .data = data};
  return stream_submit(found, create_host_operation(&callback_type, contents));
}

// Events. One names the mark that its latest record put in a stream; a wait holds on to that mark,
// whatever becomes of the event.
#include "backend-emu/api/event.h"

#include "backend-emu/api/graph/hooks.h"
#include "backend-emu/api/report.h"
#include "backend-emu/api/stream.h"

typedef struct {
  Handle handle;
  unsigned flags;
  Task *mark;             // null until it is recorded
  CapturePoint *captured; // in place of the mark, if that was in a capture
} Event;

static void destroy_event(void *object) {
  Event *event = object;
  handle_remove(&event->handle);
  task_release(event->mark);
  capture_point_destroy(event->captured);
  free(event);
}

static const HandleType event_type = {"event", destroy_event};

static cudaError_t event_find(cudaEvent_t handle, Event **event) {
  *event = handle_require(&event_type, handle);
  return *event ? cudaSuccess : cudaErrorInvalidResourceHandle;
}

static bool is_pending(const Event *event) { return event->mark && !task_is_done(event->mark); }

cudaError_t emu_cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
  if (!event || flags & ~(cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess) ||
      (flags & cudaEventInterprocess && !(flags & cudaEventDisableTiming)))
    return cudaErrorInvalidValue;
  Event *made = calloc(1, sizeof *made);
  if (!made) return cudaErrorMemoryAllocation;
  made->flags = flags;
  handle_add(&made->handle, &event_type, made, made, current_device());
  *event = (cudaEvent_t)made;
  return cudaSuccess;
}

cudaError_t emu_cudaEventCreate(cudaEvent_t *event) {
  return emu_cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t emu_cudaEventDestroy(cudaEvent_t event) {
  Event *found;
  TRY(event_find(event, &found));
  destroy_event(found);
  return cudaSuccess;
}

cudaError_t event_check(cudaEvent_t handle) {
  return handle_require_value(&event_type, handle, &(void *){NULL});
}

static void forget_record(Event *event) {
  task_release(event->mark);
  capture_point_destroy(event->captured);
  event->mark = NULL;
  event->captured = NULL;
}

cudaError_t event_record(cudaEvent_t handle, Stream *stream) {
  Event *event;
  TRY(event_find(handle, &event));
  if (stream->capture) {
    forget_record(event);
    return capture_point_create(stream, &event->captured);
  }
  Task *mark;
  TRY(stream_mark(stream, &mark));
  // That may have waited, while another thread destroyed the event.
  if (!(event = handle_find(&event_type, handle))) {
    task_release(mark);
    return cudaSuccess;
  }
  forget_record(event);
  event->mark = mark;
  observe_stream(stream, (HostEvent){.kind = HOST_RECORD, .event = event});
  return cudaSuccess;
}

cudaError_t event_await(cudaEvent_t handle, Stream *stream) {
  Event *event;
  TRY(event_find(handle, &event));
  observe_stream(stream, (HostEvent){.kind = HOST_WAIT, .event = event});
  return is_pending(event) ? stream_await(stream, event->mark) : cudaSuccess;
}

// With the external flag, a capture makes a node of a record or a wait, and not an edge.
static cudaError_t capture_external(Stream *stream, unsigned flags,
                                    struct cudaGraphNodeParams node) {
  if (flags != cudaEventRecordExternal) return cudaErrorInvalidValue;
  return stream->capture
             ? capture_node(stream, &node)
             : refuse(cudaErrorIllegalState, "that flag is for a stream that is being captured");
}

cudaError_t emu_cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  Event *found;
  Stream *queue;
  TRY(event_find(event, &found));
  TRY(stream_find(stream, &queue));
  if (found->handle.device != queue->device)
    return refuse(cudaErrorInvalidResourceHandle,
                  "the event belongs to device %d, but the stream to device %d",
                  found->handle.device->ordinal, queue->device->ordinal);
  if (!flags) return event_record(event, queue);
  return capture_external(
      queue, flags,
      (struct cudaGraphNodeParams){.type = cudaGraphNodeTypeEventRecord, .eventRecord = {event}});
}

cudaError_t emu_cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return emu_cudaEventRecordWithFlags(event, stream, cudaEventRecordDefault);
}

cudaError_t emu_cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  Event *found;
  Stream *queue;
  TRY(stream_find(stream, &queue));
  TRY(event_find(event, &found));
  if (flags)
    return capture_external(
        queue, flags,
        (struct cudaGraphNodeParams){.type = cudaGraphNodeTypeWaitEvent, .eventWait = {event}});
  if (found->captured) return capture_point_await(found->captured, queue);
  if (!queue->capture) return event_await(event, queue);
  if (!found->mark) return cudaSuccess;
  return capture_spoil(queue, cudaErrorStreamCaptureIsolation,
                       "the event was recorded outside the capture; to have the graph wait for it, "
                       "use cudaEventWaitExternal");
}

// For the calls that ask when an event is reached.
static cudaError_t find_uncaptured(cudaEvent_t handle, Event **event) {
  TRY(event_find(handle, event));
  return (*event)->captured ? capture_point_refuse((*event)->captured) : cudaSuccess;
}

cudaError_t emu_cudaEventSynchronize(cudaEvent_t event) {
  Event *found;
  TRY(find_uncaptured(event, &found));
  Device *device = found->handle.device;
  if (found->mark) task_wait(found->mark);
  observe((HostEvent){.kind = HOST_SYNCHRONIZE, .event = found});
  return device_settle(device);
}

cudaError_t emu_cudaEventQuery(cudaEvent_t event) {
  Event *found;
  TRY(find_uncaptured(event, &found));
  return is_pending(found) ? cudaErrorNotReady : emu_cudaEventSynchronize(event);
}

cudaError_t emu_cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end) {
  static bool noted;
  Event *first, *last;
  if (!milliseconds) return cudaErrorInvalidValue;
  TRY(find_uncaptured(start, &first));
  TRY(find_uncaptured(end, &last));
  if (!first->mark || !last->mark)
    return refuse(cudaErrorInvalidResourceHandle, "the %s event was never recorded",
                  first->mark ? "second" : "first");
  if ((first->flags | last->flags) & cudaEventDisableTiming)
    return refuse(cudaErrorInvalidResourceHandle, "an event was made with cudaEventDisableTiming");
  if (first->handle.device != last->handle.device)
    return refuse(cudaErrorInvalidResourceHandle, "the events belong to different devices");
  if (is_pending(first) || is_pending(last)) return cudaErrorNotReady;

  *milliseconds = (float)((double)(int64_t)(last->mark->done_at - first->mark->done_at) / 1e6);
  if (!noted)
    message(MESSAGE_NOTE,
            "events time the emulator on this CPU, which predicts nothing about a GPU");
  noted = true;
  return cudaSuccess;
}

// Events. One names the mark that its latest record put in a stream; a wait holds on to that mark,
// whatever becomes of the event.
#include "backend-emu/api/report.h"
#include "backend-emu/api/stream.h"

typedef struct {
  Handle handle;
  unsigned flags;
  Task *mark; // null until it is recorded
} Event;

static void destroy_event(void *object) {
  Event *event = object;
  handle_remove(&event->handle);
  task_release(event->mark);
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

cudaError_t emu_cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  Event *found;
  Stream *queue;
  TRY(event_find(event, &found));
  TRY(stream_find(stream, &queue));
  if (flags)
    return flags == cudaEventRecordExternal ? cudaErrorIllegalState : cudaErrorInvalidValue;
  if (found->handle.device != queue->device)
    return refuse(cudaErrorInvalidResourceHandle,
                  "the event belongs to device %d, but the stream to device %d",
                  found->handle.device->ordinal, queue->device->ordinal);
  Task *mark;
  TRY(stream_mark(queue, &mark));
  task_release(found->mark);
  found->mark = mark;
  observe((HostEvent){.kind = HOST_RECORD, .stream = queue, .event = found});
  return cudaSuccess;
}

cudaError_t emu_cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return emu_cudaEventRecordWithFlags(event, stream, cudaEventRecordDefault);
}

cudaError_t emu_cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  Event *found;
  Stream *queue;
  TRY(stream_find(stream, &queue));
  TRY(event_find(event, &found));
  if (flags) return flags == cudaEventWaitExternal ? cudaErrorIllegalState : cudaErrorInvalidValue;
  observe((HostEvent){.kind = HOST_WAIT, .stream = queue, .event = found});
  return is_pending(found) ? stream_await(queue, found->mark) : cudaSuccess;
}

cudaError_t emu_cudaEventSynchronize(cudaEvent_t event) {
  Event *found;
  TRY(event_find(event, &found));
  Device *device = found->handle.device;
  if (found->mark) task_wait(found->mark);
  observe((HostEvent){.kind = HOST_SYNCHRONIZE, .event = found});
  return device_settle(device);
}

cudaError_t emu_cudaEventQuery(cudaEvent_t event) {
  Event *found;
  TRY(event_find(event, &found));
  return is_pending(found) ? cudaErrorNotReady : emu_cudaEventSynchronize(event);
}

cudaError_t emu_cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end) {
  static bool noted;
  Event *first, *last;
  if (!milliseconds) return cudaErrorInvalidValue;
  TRY(event_find(start, &first));
  TRY(event_find(end, &last));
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

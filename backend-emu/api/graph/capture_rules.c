// Which calls a capture forbids. Nothing runs during one, so a call that waits for a captured
// stream or acts at once could not be replayed; it fails, and invalidates the capture.
#include "backend-emu/api/graph/capture.h"
#include "backend-emu/api/report.h"

enum {
  UNSAFE = 1,         // forbidden anywhere, unless the capture or the thread is in relaxed mode
  UNCAPTURABLE = 2,   // forbidden in a capturing stream
  INSPECTS = 4,       // allowed in an invalidated capture, and invalidates none
  UNSAFE_OUTSIDE = 8, // unsafe in a stream that is not capturing
};

static _Thread_local enum cudaStreamCaptureMode thread_mode = cudaStreamCaptureModeGlobal;

static unsigned rules_of(ApiFunction function) {
  switch (function) {
    case API_cudaMalloc:
    case API_cudaMallocPitch:
    case API_cudaMalloc3D:
    case API_cudaMallocArray:
    case API_cudaMalloc3DArray:
    case API_cudaMallocMipmappedArray:
    case API_cudaMallocManaged:
    case API_cudaMallocHost:
    case API_cudaHostAlloc:
    case API_cudaHostRegister:
    case API_cudaHostUnregister:
    case API_cudaFree:
    case API_cudaFreeArray:
    case API_cudaFreeMipmappedArray:
    case API_cudaFreeHost:
    case API_cudaDeviceSetLimit:
    case API_cudaGraphInstantiate:
    case API_cudaGraphInstantiateWithFlags:
    case API_cudaGraphInstantiateWithParams:
    case API_cudaGraphExecDestroy:
    case API_cudaEventQuery:
    case API_cudaEventSynchronize: return UNSAFE;
    case API_cudaStreamQuery:
    case API_cudaStreamSynchronize: return UNSAFE | UNCAPTURABLE;
    case API_cudaMallocAsync:
    case API_cudaMallocFromPoolAsync:
    case API_cudaFreeAsync: return UNSAFE_OUTSIDE;
    case API_cudaStreamGetFlags:
    case API_cudaStreamAddCallback:
    case API_cudaStreamAttachMemAsync:
    case API_cudaMemPrefetchAsync:
    case API_cudaGraphUpload:
    case API_cudaGraphLaunch: return UNCAPTURABLE;
    case API_cudaStreamIsCapturing:
    case API_cudaStreamGetCaptureInfo:
    case API_cudaStreamBeginCapture:
    case API_cudaStreamBeginCaptureToGraph:
    case API_cudaStreamEndCapture: return INSPECTS;
    default: return 0;
  }
}

static bool has_stream(const Capture *capture, const Device *device, unsigned unwanted_flags) {
  for (const Branch *branch = &capture->origin; branch; branch = branch->next)
    if (branch->stream && branch->stream->device == device &&
        !(branch->stream->flags & unwanted_flags))
      return true;
  return false;
}

static bool is_on_this_device(const Capture *capture) {
  return has_stream(capture, current_device(), 0);
}

static bool blocks_legacy_stream(const Capture *capture) {
  return has_stream(capture, current_device(), cudaStreamNonBlocking);
}

static bool forbids_unsafe_calls(const Capture *capture) {
  if (thread_mode == cudaStreamCaptureModeRelaxed) return false;
  if (capture->thread == &this_thread) return capture->mode != cudaStreamCaptureModeRelaxed;
  return capture->mode == cudaStreamCaptureModeGlobal && thread_mode == cudaStreamCaptureModeGlobal;
}

static bool any_capture(bool (*applies)(const Capture *), bool invalidates) {
  bool found = false;
  for (Capture *capture = captures; capture; capture = capture->next) {
    if (!applies(capture)) continue;
    if (invalidates) capture_invalidate(capture);
    found = true;
  }
  return found;
}

static cudaError_t admit_unsafe_call(void) {
  if (any_capture(forbids_unsafe_calls, true))
    return refuse(
        cudaErrorStreamCaptureUnsupported,
        "a stream is being captured, and a graph can neither repeat this call nor be awaited "
        "until it is launched; make the call before or after the capture");
  return cudaSuccess;
}

cudaError_t capture_admit_call(void) {
  if (!captures) return cudaSuccess;
  ApiFunction function = this_thread.call->function;
  if (function == API_cudaDeviceReset)
    for (Capture *capture = captures, *next; capture; capture = next) {
      next = capture->next;
      if (is_on_this_device(capture)) capture_abandon(capture);
    }
  if (function == API_cudaDeviceSynchronize && any_capture(is_on_this_device, true))
    return refuse(cudaErrorStreamCaptureUnsupported,
                  "one of the device's streams is being captured");
  return rules_of(function) & UNSAFE ? admit_unsafe_call() : cudaSuccess;
}

cudaError_t capture_admit_stream(const Stream *stream) {
  if (!captures) return cudaSuccess;
  unsigned rules = rules_of(this_thread.call->function);
  if (stream == stream->device->legacy_stream &&
      any_capture(blocks_legacy_stream, !(rules & INSPECTS)))
    return refuse(
        cudaErrorStreamCaptureImplicit,
        "it uses the legacy stream, which would wait for a stream that is being captured");
  if (!stream->capture && rules & UNSAFE_OUTSIDE) return admit_unsafe_call();
  if (!stream->capture || rules & INSPECTS) return cudaSuccess;
  if (rules & UNCAPTURABLE)
    return capture_spoil(stream, cudaErrorStreamCaptureUnsupported,
                         "the stream is being captured, and a graph cannot hold this call");
  return capture_check_valid(stream->capture->capture);
}

cudaError_t emu_cudaThreadExchangeStreamCaptureMode(enum cudaStreamCaptureMode *mode) {
  if (!mode || (unsigned)*mode > cudaStreamCaptureModeRelaxed) return cudaErrorInvalidValue;
  enum cudaStreamCaptureMode previous = thread_mode;
  thread_mode = *mode;
  *mode = previous;
  return cudaSuccess;
}

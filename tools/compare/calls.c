// One case for each call that copies, allocates, frees or launches.
#include "tools/compare/calls.h"

#include <string.h>

enum cudaMemoryType memory_type(const void *pointer) {
  struct cudaPointerAttributes attributes;
  bool known = pointer && cudaPointerGetAttributes(&attributes, pointer) == cudaSuccess;
  return known ? attributes.type : cudaMemoryTypeUnregistered;
}

cudaStream_t stream_of(const ApiCall *call, cudaStream_t stream) {
  return stream ? stream : call->per_thread ? cudaStreamPerThread : cudaStreamLegacy;
}

// Asking about the legacy stream could fail.
bool is_capturing(cudaStream_t stream) {
  enum cudaStreamCaptureStatus status;
  return stream && stream != cudaStreamLegacy &&
         cudaStreamIsCapturing(stream, &status) == cudaSuccess && status;
}

typedef struct {
  CopyCall copy;
  enum cudaMemcpyKind kind;
} AnyCopy;

static AnyCopy rows(void *to, size_t pitch, const void *from, size_t width, size_t height,
                    enum cudaMemcpyKind kind) {
  return (AnyCopy){{to, from, width, height, 1, pitch, 0, false, NULL}, kind};
}

static AnyCopy flat(void *to, const void *from, size_t size, enum cudaMemcpyKind kind) {
  return rows(to, size, from, size, 1, kind);
}

static const unsigned char *corner(struct cudaPitchedPtr volume, struct cudaPos at) {
  uintptr_t offset = (at.z * volume.ysize + at.y) * volume.pitch + at.x;
  return (const unsigned char *)((uintptr_t)volume.ptr + offset);
}

// With an array, a width counts elements. A failed copy's array may be no array at all.
static size_t width_in_bytes(const struct cudaMemcpy3DParms *p, cudaError_t result) {
  struct cudaChannelFormatDesc format;
  if (!p->srcArray || result != cudaSuccess ||
      cudaGetChannelDesc(&format, p->srcArray) != cudaSuccess)
    return p->extent.width;
  return p->extent.width * (size_t)(format.x + format.y + format.z + format.w) / 8;
}

static AnyCopy volume(const struct cudaMemcpy3DParms *p, cudaError_t result) {
  if (!p || !p->dstPtr.ptr || !(p->srcPtr.ptr || p->srcArray))
    return (AnyCopy){.kind = cudaMemcpyHostToHost};
  const void *source = p->srcArray ? NULL : corner(p->srcPtr, p->srcPos);
  return (AnyCopy){{corner(p->dstPtr, p->dstPos), source, width_in_bytes(p, result),
                    p->extent.height, p->extent.depth, p->dstPtr.pitch,
                    p->dstPtr.pitch * p->dstPtr.ysize, false, NULL},
                   p->kind};
}

CopyCall copy_of_volume(const struct cudaMemcpy3DParms *p) { return volume(p, cudaSuccess).copy; }

CopyCall copy_of_bytes(void *to, const void *from, size_t size) {
  return flat(to, from, size, cudaMemcpyDefault).copy;
}

static bool is_device_memory(enum cudaMemoryType type) {
  return type == cudaMemoryTypeDevice || type == cudaMemoryTypeManaged;
}

bool call_copies_to_host(const ApiCall *call, CopyCall *copy) {
  AnyCopy any;
  const cudaStream_t *stream = NULL;
  switch (call->function) {
    ON(cudaMemcpy, any = flat(a->dst, a->src, a->size, a->kind))
    ON(cudaMemcpyAsync, any = flat(a->dst, a->src, a->size, a->kind), stream = &a->stream)
    ON(cudaMemcpyFromSymbol, any = flat(a->dst, NULL, a->size, a->kind))
    ON(cudaMemcpyFromSymbolAsync, any = flat(a->dst, NULL, a->size, a->kind), stream = &a->stream)
    ON(cudaMemcpy2D, any = rows(a->dst, a->dstPitch, a->src, a->width, a->height, a->kind))
    ON(cudaMemcpy2DAsync, any = rows(a->dst, a->dstPitch, a->src, a->width, a->height, a->kind),
       stream = &a->stream)
    ON(cudaMemcpyFromArray, any = flat(a->dst, NULL, a->size, a->kind))
    ON(cudaMemcpyFromArrayAsync, any = flat(a->dst, NULL, a->size, a->kind), stream = &a->stream)
    ON(cudaMemcpy2DFromArray, any = rows(a->dst, a->pitch, NULL, a->width, a->height, a->kind))
    ON(cudaMemcpy2DFromArrayAsync, any = rows(a->dst, a->pitch, NULL, a->width, a->height, a->kind),
       stream = &a->stream)
    ON(cudaMemcpy3D, any = volume(a->copy, call->result))
    ON(cudaMemcpy3DAsync, any = volume(a->copy, call->result), stream = &a->stream)
    default: return false;
  }
  *copy = any.copy;
  copy->is_async = stream;
  if (stream) copy->stream = stream_of(call, *stream);
  if (any.kind != cudaMemcpyDeviceToHost && any.kind != cudaMemcpyDefault) return false;
  // After a failure the questions below could fail too, and change the program's last error.
  if (call->result != cudaSuccess) return any.kind == cudaMemcpyDeviceToHost;
  if (is_capturing(copy->stream)) return false;
  // A GPU goes by the pointers, whatever the kind says.
  enum cudaMemoryType destination = memory_type(copy->host);
  if (any.kind == cudaMemcpyDeviceToHost) return destination != cudaMemoryTypeDevice;
  return !is_device_memory(destination) &&
         (!copy->source || is_device_memory(memory_type(copy->source)));
}

static AllocationCall fresh(void *start, uint64_t size, MemoryKind kind, cudaStream_t stream) {
  return (AllocationCall){start, size, kind, true, stream};
}

bool call_allocates(const ApiCall *call, AllocationCall *allocation) {
  AllocationCall made;
  switch (call->function) {
    ON(cudaMalloc, made = fresh(*a->pointer, a->size, MEMORY_DEVICE, NULL))
    ON(cudaMallocPitch, made = fresh(*a->pointer, *a->pitch * a->height, MEMORY_DEVICE, NULL))
    ON(cudaMalloc3D,
       made = fresh(a->pitched->ptr, a->pitched->pitch * a->extent.height * a->extent.depth,
                    MEMORY_DEVICE, NULL))
    ON(cudaMallocAsync,
       made = fresh(*a->pointer, a->size, MEMORY_DEVICE, stream_of(call, a->stream)))
    ON(cudaMallocFromPoolAsync,
       made = fresh(*a->pointer, a->size, MEMORY_DEVICE, stream_of(call, a->stream)))
    ON(cudaMallocManaged, made = fresh(*a->pointer, a->size, MEMORY_MANAGED, NULL))
    ON(cudaMallocHost, made = fresh(*a->pointer, a->size, MEMORY_PINNED, NULL))
    ON(cudaHostAlloc, made = fresh(*a->pointer, a->size, MEMORY_PINNED, NULL))
    ON(cudaHostRegister, made = (AllocationCall){a->pointer, a->size, MEMORY_PINNED, false, NULL})
    default: return false;
  }
  *allocation = made;
  if (is_capturing(made.stream)) allocation->is_fresh = false; // it exists only once the graph runs
  return true;
}

void clear_allocation(const AllocationCall *allocation) {
  if (allocation->kind == MEMORY_PINNED) {
    memset(allocation->start, 0, allocation->size);
    return;
  }
  // Even the default streams may be caught up in a capture.
  cudaStream_t stream = allocation->stream;
  if (!stream && cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) != cudaSuccess) return;
  cudaMemsetAsync(allocation->start, 0, allocation->size, stream);
  if (allocation->stream) return;
  cudaStreamSynchronize(stream);
  cudaStreamDestroy(stream);
}

int call_capture_change(const ApiCall *call) {
  cudaError_t result = call->result;
  if (call->function == API_cudaStreamBeginCapture ||
      call->function == API_cudaStreamBeginCaptureToGraph)
    return result == cudaSuccess;
  bool ends = result == cudaSuccess || result == cudaErrorStreamCaptureInvalidated ||
              result == cudaErrorStreamCaptureUnjoined ||
              result == cudaErrorStreamCaptureWrongThread;
  return call->function == API_cudaStreamEndCapture && ends ? -1 : 0;
}

const void *call_freed_pointer(const ApiCall *call) {
  switch (call->function) {
    case API_cudaFree: return API_ARGUMENTS(cudaFree, call)->pointer;
    case API_cudaFreeAsync: return API_ARGUMENTS(cudaFreeAsync, call)->pointer;
    case API_cudaFreeHost: return API_ARGUMENTS(cudaFreeHost, call)->pointer;
    case API_cudaHostUnregister: return API_ARGUMENTS(cudaHostUnregister, call)->pointer;
    default: return NULL;
  }
}

void **call_kernel_arguments(const ApiCall *call) {
  switch (call->function) {
    case API_cudaLaunchKernel: return API_ARGUMENTS(cudaLaunchKernel, call)->arguments;
    case API___cudaLaunchKernel: return API_ARGUMENTS(__cudaLaunchKernel, call)->arguments;
    case API_cudaLaunchKernelExC: return API_ARGUMENTS(cudaLaunchKernelExC, call)->arguments;
    case API_cudaLaunchCooperativeKernel:
      return API_ARGUMENTS(cudaLaunchCooperativeKernel, call)->arguments;
      ON(cudaGraphAddKernelNode, return a->parameters->kernelParams)
      ON(cudaGraphAddNode, return a->parameters->kernel.kernelParams)
    default: return NULL;
  }
}

const void *call_node_kernel(const ApiCall *call) {
  switch (call->function) {
    ON(cudaGraphAddKernelNode, return a->parameters->func)
    ON(cudaGraphAddNode,
       return a->parameters->type == cudaGraphNodeTypeKernel ? a->parameters->kernel.func : NULL)
    default: return NULL;
  }
}

bool call_launches_or_waits(const ApiCall *call) {
  switch (call->function) {
    case API_cudaLaunchKernel:
    case API___cudaLaunchKernel:
    case API_cudaLaunchKernelExC:
    case API_cudaLaunchCooperativeKernel:
    case API_cudaGraphLaunch:
    case API_cudaDeviceSynchronize:
    case API_cudaStreamSynchronize:
    case API_cudaStreamQuery:
    case API_cudaEventSynchronize:
    case API_cudaEventQuery: return true;
    default: return false;
  }
}

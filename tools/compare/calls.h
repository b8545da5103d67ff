// Sorts the runtime's many calls into the few kinds that the recorder cares about.
#ifndef CUEMU_COMPARE_CALLS_H
#define CUEMU_COMPARE_CALLS_H

#include "runtime/call.h"
#include "tools/compare/allocations.h"

// Every copy as `depth` slices of `height` rows of `width` bytes. The pitches are the host's.
typedef struct {
  const unsigned char *host;
  const void *source; // null for a symbol or an array
  uint64_t width, height, depth, pitch, slice_pitch;
  bool is_async;
  cudaStream_t stream;
} CopyCall;

// A case of a switch on call->function, in which `a` points to the call's arguments.
#define ON(name, ...)                                                                              \
  case API_##name: {                                                                               \
    const struct Arguments_##name *a = API_ARGUMENTS(name, call);                                  \
    __VA_ARGS__;                                                                                   \
    break;                                                                                         \
  }

bool call_copies_to_host(const ApiCall *call, CopyCall *copy);
// In any direction. Its `host` is null if it goes to an array.
CopyCall copy_of_volume(const struct cudaMemcpy3DParms *p);
CopyCall copy_of_bytes(void *to, const void *from, size_t size);

typedef struct {
  void *start;
  uint64_t size;
  MemoryKind kind;
  bool is_fresh;       // it holds nothing of the program's yet
  cudaStream_t stream; // in whose order it comes to exist, if any
} AllocationCall;

// The call must have succeeded.
bool call_allocates(const ApiCall *call, AllocationCall *allocation);
void clear_allocation(const AllocationCall *allocation);

// 1 if the call began a stream capture, -1 if it ended one, else 0.
int call_capture_change(const ApiCall *call);

// Null for other calls.
const void *call_freed_pointer(const ApiCall *call);
void **call_kernel_arguments(const ApiCall *call);
// The kernel of a node that the call has added to a graph, or null.
const void *call_node_kernel(const ApiCall *call);
bool call_launches_or_waits(const ApiCall *call);

// Never null, which the recorder's own calls would take for the legacy stream.
cudaStream_t stream_of(const ApiCall *call, cudaStream_t stream);
// Work in such a stream only becomes part of a graph.
bool is_capturing(cudaStream_t stream);

enum cudaMemoryType memory_type(const void *pointer);

#endif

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

bool call_copies_to_host(const ApiCall *call, CopyCall *copy);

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

enum cudaMemoryType memory_type(const void *pointer);

#endif

// From the program's stream handles to queues.
#ifndef CUEMU_API_STREAM_H
#define CUEMU_API_STREAM_H

#include "backend-emu/api/queue.h"

// Also takes 0, cudaStreamLegacy and cudaStreamPerThread, as streams of the current device.
// The stream is held, so it outlasts the call's waits.
cudaError_t stream_find(cudaStream_t handle, Stream **stream);

// Under CUDA_LAUNCH_BLOCKING, waits for the kernel or graph just queued, and returns its error.
cudaError_t stream_end_launch(const Stream *stream);

// Null when out of memory.
Operation *host_function_create(cudaHostFn_t function, void *data);

#endif

// What the rest of the API layer asks of captures and of graphs' memory.
#ifndef CUEMU_API_GRAPH_HOOKS_H
#define CUEMU_API_GRAPH_HOOKS_H

#include "backend-emu/api/queue.h"

// capture_rules.c
// These refuse the current call if a capture forbids it, or its use of this stream.
cudaError_t capture_admit_call(void);
cudaError_t capture_admit_stream(const Stream *stream);

// capture.c; these are for a stream whose `capture` is set.
// Takes over the reference to the operation.
cudaError_t capture_operation(Stream *stream, Operation *operation);
// Writes an allocation's address into the parameters.
cudaError_t capture_node(Stream *stream, struct cudaGraphNodeParams *parameters);
// Invalidates the capture, and refuses the current call.
cudaError_t capture_spoil(const Stream *stream, cudaError_t error, const char *reason);
void capture_forget_stream(Stream *stream);
// Passes on a result from any stream. An error invalidates its capture, if it has one.
cudaError_t capture_spoil_if(const Stream *stream, cudaError_t error);

// What an event that was recorded in a capture stands for. It may outlive the capture.
typedef struct CapturePoint CapturePoint;

cudaError_t capture_point_create(const Stream *stream, CapturePoint **made);
// Takes null.
void capture_point_destroy(CapturePoint *point);
// Makes the stream wait for the point, and so join its capture.
cudaError_t capture_point_await(const CapturePoint *point, Stream *stream);
// Refuses a call that asks when the point is reached.
cudaError_t capture_point_refuse(const CapturePoint *point);

// condition.c
// Serves a kernel, and needs no lock. Returns whether there is such a handle.
bool condition_set(uint64_t handle, unsigned value);

// user_object.c

// Tries again the releases for which there was no memory or no thread.
void user_objects_catch_up(void);

// allocation.c
bool is_graph_memory(const void *pointer);
// Frees such memory in a stream's order or, without one, once the devices are idle.
cudaError_t graph_memory_free(void *pointer, Stream *stream);

#endif

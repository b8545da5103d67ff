// Events, as the nodes of a graph use them.
#ifndef CUEMU_API_EVENT_H
#define CUEMU_API_EVENT_H

#include "backend-emu/api/queue.h"

// Whether the event exists.
cudaError_t event_check(cudaEvent_t handle);
// The stream may be any device's.
cudaError_t event_record(cudaEvent_t handle, Stream *stream);
cudaError_t event_await(cudaEvent_t handle, Stream *stream);

#endif

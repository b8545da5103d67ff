// A piece of stream work: a launch, a copy, a fill, a host function.
//
// An operation holds all that it needs, knows no stream, and does not change once made. So it can
// be kept and queued any number of times, on any stream of its device.
#ifndef CUEMU_API_OPERATION_H
#define CUEMU_API_OPERATION_H

#include <stdlib.h>

#include "backend-emu/api/emu.h"

typedef struct Operation Operation;
typedef struct Task Task;

typedef enum {
  RUN_AT_ONCE,     // by whoever finds it ready; it must be quick and keep the lock
  RUN_ON_EXECUTOR, // likewise, but that only starts it, and task_finish ends it
  RUN_ON_COPY_THREAD,
  RUN_ON_CALLBACK_THREAD,
  RUN_ON_CALLER, // by the thread that queued it, which blocks until then; see stream_run
} Runner;

typedef struct {
  // Called with the lock held. An error stops the device.
  cudaError_t (*run)(const Operation *operation, Task *task);
  // Says what the observer is to hear when the operation is queued. Optional.
  void (*describe)(const Operation *operation, HostEvent *event);
  // Fills zeroed parameters with the node that a capture makes of it. Without this, none can.
  void (*as_node)(const Operation *operation, struct cudaGraphNodeParams *node);
  bool runs_after_fault;
} OperationType;

// The first member of each kind's own struct, which is one allocation.
struct Operation {
  const OperationType *type;
  Runner runner;
  unsigned references;
};

// Zeroed but for its header, with one reference; null when out of memory.
static inline void *operation_create(const OperationType *type, Runner runner, size_t size) {
  Operation *operation = calloc(1, size);
  if (operation) *operation = (Operation){type, runner, 1};
  return operation;
}

static inline Operation *operation_retain(Operation *operation) {
  operation->references++;
  return operation;
}

static inline void operation_release(Operation *operation) {
  if (operation && --operation->references == 0) free(operation);
}

#endif

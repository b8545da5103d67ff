// A piece of stream work: a launch, a copy, a fill, a host function.
//
// An operation holds all that it needs, knows no stream, and does not change once made. So it can
// be kept and queued any number of times, on any stream of its context.
#ifndef CUEMU_CORE_STREAM_OP_H
#define CUEMU_CORE_STREAM_OP_H

#include <stdlib.h>

#include "backend-emu/core/core.h"

typedef struct StreamOp StreamOp;
typedef struct Task Task;
struct NodeSpec;

typedef enum {
  RUN_AT_ONCE,     // by whoever finds it ready; it must be quick and keep the lock
  RUN_ON_EXECUTOR, // likewise, but that only starts it, and task_finish ends it
  RUN_ON_COPY_THREAD,
  RUN_ON_CALLBACK_THREAD,
  RUN_ON_CALLER, // by the thread that queued it, which blocks until then; see stream_run
} Runner;

typedef struct {
  // Called with the lock held. An error stops the context.
  Status (*run)(const StreamOp *operation, Task *task);
  // Says what the observer is to hear when the operation is queued. Optional.
  void (*describe)(const StreamOp *operation, HostEvent *event);
  // Fills a zeroed spec with the graph node that a capture makes of it. Null if it cannot be
  // captured.
  void (*as_node)(const StreamOp *operation, struct NodeSpec *node);
  bool runs_after_fault;
} StreamOpType;

// The first member of each kind's own struct, which is one allocation.
struct StreamOp {
  const StreamOpType *type;
  Runner runner;
  unsigned references;
  size_t size;
  bool is_brief; // it is for the copy thread, but any thread may run it once the host waits
};

// Zeroed but for its header, with one reference; null when out of memory.
void *stream_op_create(const StreamOpType *type, Runner runner, size_t size);

static inline StreamOp *stream_op_retain(StreamOp *operation) {
  operation->references++;
  return operation;
}

// Takes null.
void stream_op_release(StreamOp *operation);

#endif

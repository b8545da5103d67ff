// The scheduler decides who runs next: which launch, which of its blocks, and in what order a
// block's warps. This header is all that the layer above uses. Its functions are thread-safe.
//
// sched_launch queues a launch. Worker threads (workers.c) serve the launches round-robin, one turn
// at a time. A turn (turn.c) runs a block until it ends, has run for long, or spins. A block that
// spins is suspended, and others are placed beside it (placement.c), so blocks and kernels that
// wait for each other make progress with any number of workers. A launch that is expected to be
// small (forecast.c) is left to one worker until it proves otherwise.
//
// With one worker a run is repeatable. Kernels then read a virtual clock (clock.c), and the work of
// streams starts at points that do not depend on the host's speed (admission.c). For that the layer
// above says when work is ready to start, and when the host waits.
#ifndef CUEMU_SCHED_SCHED_H
#define CUEMU_SCHED_SCHED_H

#include "backend-emu/exec/exec.h"

// Queues the launch and returns. Launches share the workers and may run at the same time.
// `finished` is never called from within this function, nor at all if it fails.
ExecStatus sched_launch(const ExecLaunch *spec);

// A piece of a stream's work, such as a launch, a copy or a host function.
typedef struct SchedJob {
  uint64_t order; // above 0, and rising in the order in which the program queued its work
  void (*start)(struct SchedJob *job);
  // The scheduler's own; zero at first.
  bool is_admitted;
  struct SchedJob *next;
} SchedJob;

// Whether a job that its stream has reached may start now. If not, a worker calls `start` later,
// with no lock held, and from then on the answer is yes.
bool sched_admit(SchedJob *job);

typedef enum {
  SCHED_COPY,          // always ends by itself
  SCHED_HOST_FUNCTION, // the program's code, which may wait for anything
} SchedHostWork;

// These bracket an admitted job that goes on in a thread other than a worker. It ends only after
// the jobs that waited for it have been offered to sched_admit.
void sched_host_work_begin(uint64_t order, SchedHostWork kind);
void sched_host_work_end(uint64_t order);

// A host thread's wait for the device. `is_over` may be called on any thread, and takes no lock.
typedef struct SchedWait {
  bool (*is_over)(const struct SchedWait *wait);
  // The scheduler's own; zero at first.
  bool is_counted;
  struct SchedWait *next;
} SchedWait;

// The functions from here on may block, so the caller must hold no lock that `finished` or `start`
// takes, except where noted.

// Spins briefly, since most waits are that short. If the wait is not over by then, the caller
// sleeps in its own way. Either way it calls sched_wait_end, for which it may hold its lock.
void sched_wait_begin(SchedWait *wait);
void sched_wait_end(SchedWait *wait);

// The host is about to ask whether work has finished, and will not wait for it.
void sched_host_polls(void);

// A tool that is not thread-safe keeps the host in step: each API call returns only when all work
// has finished or spins. The first says whether there is any to wait for, and does not block.
bool sched_host_is_ahead(void);
void sched_keep_host_in_step(void);

// Frees the memory that is kept for later launches. It does not block.
void sched_release_memory(void);

// Whether there is one worker. It does not block.
bool sched_is_repeatable(void);

#endif

// How tools watch the emulator. The executor and the API layer report; tools never steer.
//
// An observer is attached before the first kernel is loaded. Kernels are then run instruction by
// instruction as written, with a callback for each warp event; without one, that code does not
// exist. Every callback is optional.
#ifndef CUEMU_EXEC_OBSERVER_H
#define CUEMU_EXEC_OBSERVER_H

#include "backend-emu/exec/exec.h"

typedef enum {
  HOST_ALLOCATE,    // region
  HOST_FREE,        // region
  HOST_COPY,        // stream, destination, source, size
  HOST_FILL,        // stream, destination, size
  HOST_LAUNCH,      // stream, launch
  HOST_RECORD,      // stream, event
  HOST_WAIT,        // stream, event: the stream waits for the event
  HOST_SYNCHRONIZE, // the host has waited for the stream, the event or, with neither, the device
  HOST_ERROR_SET,   // error
  HOST_ERROR_READ,  // error
  HOST_FAULT,       // source: the device address that the host touched
} HostEventKind;

// Reported on the calling thread, in program order. Each kind sets the fields listed beside it.
typedef struct {
  HostEventKind kind;
  const char *function;
  const CallSite *site;
  const void *stream, *event; // identities only
  const Region *region;
  uint64_t destination, source, size;
  const ExecLaunch *launch;
  int error;
} HostEvent;

// Some lanes of a warp at one PTX instruction.
typedef struct {
  const ExecLaunch *launch;
  uint32_t block[3];
  uint32_t warp;  // within the block
  uint32_t lanes; // those that take part
  uint32_t alive; // those that have not exited
  uint32_t call_depth;
  const struct PtxInstruction *instruction;
} WarpEvent;

typedef enum { ACCESS_LOAD, ACCESS_STORE, ACCESS_ATOMIC } AccessKind;

typedef struct {
  bool thread_safe; // if not, kernels run on one worker

  void (*host)(const HostEvent *event);
  void (*launch_begin)(const ExecLaunch *launch);
  void (*launch_end)(const ExecLaunch *launch, ExecStatus status);
  void (*block_begin)(const ExecLaunch *launch, const uint32_t block[3]);
  void (*block_end)(const ExecLaunch *launch, const uint32_t block[3]);

  // Before each instruction, whatever its guard says.
  void (*instruction)(const WarpEvent *event);
  // Before the access. Addresses are generic ones, so they tell the memory space.
  void (*access)(const WarpEvent *event, AccessKind kind, const uint64_t addresses[32],
                 uint32_t size);
  // At a guarded branch, and at any other guard, where the lanes that skip count as taken.
  void (*branch)(const WarpEvent *event, uint32_t taken_lanes);
  // Lanes arrive at a barrier; later, all that waited there are released together.
  void (*barrier)(const WarpEvent *event, uint32_t barrier);
  void (*barrier_release)(const ExecLaunch *launch, const uint32_t block[3], uint32_t barrier);
  // Lanes arrive at a *_sync operation, each with its own mask.
  void (*warp_sync)(const WarpEvent *event, const uint32_t masks[32]);
  // The lanes are those at fault. EXEC_OK marks an overrun that the launch survives.
  void (*fault)(const WarpEvent *event, ExecStatus status);
} Observer;

// Null when nobody watches.
extern const Observer *exec_observer;

static inline void observe_host(const HostEvent *event) {
  if (exec_observer && exec_observer->host) exec_observer->host(event);
}

#endif

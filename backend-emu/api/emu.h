// What all of the emulator's API layer shares.
//
// Each row of the API table is a function emu_NAME here. One lock guards the whole layer: those
// functions are called with it held, and so is everything else unless it says otherwise. Waiting
// for the device releases it.
#ifndef CUEMU_API_EMU_H
#define CUEMU_API_EMU_H

#include <pthread.h>

#include "backend-emu/exec/observer.h"
#include "runtime/call.h"
#include "support/align.h"
#include "support/text.h"

#define API(name, ...) cudaError_t emu_##name(API_PARAMETERS(__VA_ARGS__));
#include "runtime/api/all.def"
#undef API

// Passes a failure on to the caller.
#define TRY(call)                                                                                  \
  do {                                                                                             \
    cudaError_t try_error = (call);                                                                \
    if (try_error) return try_error;                                                               \
  } while (0)

// Gives an answer through a pointer that the program supplied.
#define ANSWER(pointer, value)                                                                     \
  ((pointer) ? (*(pointer) = (value), cudaSuccess) : cudaErrorInvalidValue)

typedef struct {
  ApiCall *call;
  struct Stream *held_stream;
  cudaError_t last_error;
  int device;
  bool device_is_chosen;
  volatile bool is_inside; // between emu_enter and emu_leave
  bool in_callback;        // running one of the program's host functions
} HostThread;

extern _Thread_local HostThread this_thread;

// These take and release the lock on one of the program's threads. The first returns false in a
// signal handler that has interrupted such a stretch, as one does that calls exit.
bool emu_enter(void);
void emu_leave(void);
void emu_lock(void);
void emu_unlock(void);
// Releases the lock until the condition is signalled, or for no reason at all.
void emu_sleep(pthread_cond_t *condition);

static inline const CallSite *current_site(void) { return api_call_site(this_thread.call); }

// Tells the observer, if there is one, what the current call has done.
static inline void observe(HostEvent event) {
  if (!exec_observer) return;
  event.function = this_thread.call->name;
  event.site = current_site();
  observe_host(&event);
}

static inline uint64_t smaller_size(uint64_t a, uint64_t b) { return a < b ? a : b; }
static inline uint64_t larger(uint64_t a, uint64_t b) { return a > b ? a : b; }

#endif

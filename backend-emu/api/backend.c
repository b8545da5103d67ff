// The emulator as a backend: what happens around each call, at a fork, and at exit.
#include "runtime/backend.h"

#include <time.h>

#include "backend-emu/api/code_choice.h"
#include "backend-emu/api/graph/hooks.h"
#include "backend-emu/api/memory.h"
#include "backend-emu/api/module.h"
#include "backend-emu/api/queue.h"
#include "backend-emu/api/report.h"
#include "support/settings.h"
#include "support/verdict.h"

enum { GRACE_MILLISECONDS = 250 };

// Set in the child of a process that had run something: the threads did not come along.
static bool stranded;
static bool is_strict;

static void after_fork_in_child(void) {
  stranded = queues_were_used();
  for (int i = 0; i < device_count; i++) devices[i].busy_streams = NULL; // nothing to wait for
  emu_unlock();
}

static void start(const Image *images) {
  is_strict = setting_number(SETTING_STRICT);
  devices_start(card_for_images(images));
  if (exec_observer) host_faults_explain(); // it may close pages, and must hear of their faults
  pthread_atfork(emu_lock, emu_unlock, after_fork_in_child);
}

static bool needs_no_device(ApiFunction function) {
  switch (function) {
    case API_cudaGetLastError:
    case API_cudaPeekAtLastError:
    case API_cudaDriverGetVersion:
    case API_cudaRuntimeGetVersion:
    case API_cudaGetDeviceCount:
    case API_cudaGetDevice:
    case API_cudaSetDevice:
    case API_cudaGetDeviceProperties:
    case API_cudaDeviceGetAttribute:
    case API___cudaGetKernel: return true;
    default: return false;
  }
}

// These let go of what survives a reset. After a fault they report it, but still do their work.
static bool only_releases(ApiFunction function) {
  return function == API_cudaGraphDestroy || function == API_cudaGraphExecDestroy ||
         function == API_cudaUserObjectRelease || function == API_cudaLibraryUnload;
}

static cudaError_t begin(ApiCall *call) {
  if (!emu_enter()) return cudaErrorNotPermitted;
  this_thread.call = call;
  TRY(devices_admit_call(call->function));
  if (needs_no_device(call->function)) return cudaSuccess;
  if (stranded)
    return refuse(cudaErrorInitializationError,
                  "a process cannot use CUDA if it was forked from one that had");
  if (this_thread.in_callback)
    return refuse(cudaErrorNotPermitted, "a host function in a stream must not call CUDA");
  if (call->function != API_cudaDeviceReset && !only_releases(call->function))
    TRY(current_device()->sticky);
  return capture_admit_call();
}

static void end(ApiCall *call) {
  if (this_thread.call != call) return;
  stream_hold(NULL);
  if (!stranded) user_objects_catch_up();
  if (only_releases(call->function) && current_device()->sticky)
    call->result = current_device()->sticky;
  error_record(call);
  if (exec_observer && !stranded) {
    queues_keep_in_step();
    observe_host(&(HostEvent){.kind = HOST_RETURN});
  }
  this_thread.call = NULL;
  emu_leave();
}

static void error_described(cudaError_t error) {
  if (!emu_enter()) return;
  error_mark_seen(error);
  emu_leave();
}

static void *host_view(const void *pointer, size_t size) {
  if (!emu_enter()) return NULL;
  const Region *region = region_holding((uintptr_t)pointer, size);
  if (region) region_note_written(region);
  if (region) observe_host(&(HostEvent){.kind = HOST_VIEW, .region = region});
  void *view = region ? region->host + ((uintptr_t)pointer - region->base) : NULL;
  emu_leave();
  return view;
}

static void report_bad_memory(const void *pointer, const char *file, unsigned line,
                              const char *text) {
  if (!emu_enter()) return;
  observe_host(&(HostEvent){.kind = HOST_BAD_MEMORY,
                            .region = region_near((uintptr_t)pointer),
                            .file = file,
                            .line = line,
                            .reason = text});
  if (!(exec_observer && exec_observer->judges_host))
    message_at(MESSAGE_ERROR, file, line, "%s", text);
  emu_leave();
}

static void wait_briefly(const Device *device) {
  for (int i = 0; i < GRACE_MILLISECONDS && device->busy_streams && !this_thread.in_callback; i++) {
    emu_unlock();
    nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    emu_lock();
  }
}

// As on a GPU, work that nobody waited for is dropped, and what it printed is lost. A short kernel
// is let finish, so that its faults are reported on every run.
static void abandon_work(Device *device) {
  wait_briefly(device);
  bool has_output = device->context && exec_context_has_output(device->context);
  if (device->unawaited_launch || has_output) {
    report_at(
        MESSAGE_WARNING, &device->unawaited_site,
        "the program ended without waiting for this kernel%s; call cudaDeviceSynchronize first",
        has_output ? ", so what it printed is lost" : "");
    excuse_last_message();
  }
  device_fail(device, cudaErrorCudartUnloading);
  wait_briefly(device);
}

static void shut_down(bool abruptly) {
  if ((abruptly && !is_strict) || !emu_enter()) return;
  for (int i = 0; i < device_count && !abruptly; i++) abandon_work(&devices[i]);
  if (errors_conclude() && is_strict)
    verdict_fail("CUEMU_STRICT is set, and there was an overrun, a fault or an unread error");
  emu_leave();
}

static const struct Inspector *watch(const struct Observer *observer) {
  exec_observer = observer;
  return &exec_inspector;
}

static const ApiTable calls = {
#define API(name, ...) .name = emu_##name,
#include "runtime/api/all.def"
};

const Backend emu_backend = {
    .name = "emu",
    .id = cuemuBackendEmu,
    .start = start,
    .calls = &calls,
    .per_thread_calls = &calls,
    .add_image = module_add_image,
    .add_symbol = module_add_symbol,
    .complete_image = module_complete_image,
    .set_managed_pointers = module_set_managed_pointers,
    .remove_image = module_remove_image,
    .begin = begin,
    .end = end,
    .error_described = error_described,
    .watch = watch,
    .host_view = host_view,
    .report_bad_memory = report_bad_memory,
    .shut_down = shut_down,
};

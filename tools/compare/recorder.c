// Runs inside the user's program, on either backend, and records each buffer that reaches the host.
//
// Stream callbacks take the lock, so it is never held across a runtime call that might wait.
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "runtime/hook.h"
#include "support/digest.h"
#include "support/message.h"
#include "tools/compare/allocations.h"
#include "tools/compare/calls.h"
#include "tools/compare/recording.h"

enum { REMEMBERED_CONTENTS = 1024 };
// Past this many bytes of snapshots of one allocation, they are taken ever more rarely.
static const uint64_t SNAPSHOT_BUDGET = UINT64_C(256) << 20;

static const ToolHost *runtime;
static const char *path;
static pid_t recorded_process;
static bool zero_fill;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int file = -1;
static uint64_t transfer_count, launch_count, thread_count;
static bool device_is_named;
static _Atomic int open_captures;
// Loops often copy the same bytes again and again; those are stored once.
static struct {
  Digest digest;
  uint64_t transfer;
} remembered[REMEMBERED_CONTENTS];

static _Thread_local uint64_t thread_number;
static _Thread_local LaunchNote latest_launch;

// A recording with a hole in it must not pass for whole, so it is removed.
static void require(bool succeeded) {
  if (succeeded || file < 0) return;
  message(MESSAGE_ERROR, "cannot record to %s: %s", path, strerror(errno));
  unlink(path);
  close(file);
  file = -1;
}

static void enter(void) {
  pthread_mutex_lock(&lock);
  if (!thread_number) thread_number = ++thread_count;
}

static void leave(void) { pthread_mutex_unlock(&lock); }

static Place place_of(const CallSite *site, SourceLine *storage) {
  if (!call_site_resolve(site, storage)) return (Place){"", 0};
  return (Place){storage->file, storage->line};
}

// Completes and writes a transfer, and returns its number. The lock is held.
static uint64_t write_transfer(Transfer transfer, const ApiCall *call, const Allocation *source) {
  SourceLine lines[4];
  transfer.function = call->name;
  transfer.place = place_of(&call->site, &lines[0]);
  transfer.thread = thread_number;
  transfer.latest = (Launch){latest_launch.number, latest_launch.kernel,
                             place_of(&latest_launch.site, &lines[1])};
  if (source) {
    const LaunchNote *writer = &source->writer;
    transfer.writer = (Launch){writer->number, writer->kernel, place_of(&writer->site, &lines[2])};
    if (transfer.is_snapshot) transfer.allocated = place_of(&source->site, &lines[3]);
  }
  require(record_transfer(file, &transfer));
  return transfer_count++;
}

// The lock is held.
static void write_contents(uint64_t transfer, const void *bytes, uint64_t size) {
  Digest digest = {0};
  digest_add(&digest, bytes, size);
  size_t slot = digest.low % REMEMBERED_CONTENTS;
  if (memcmp(&remembered[slot].digest, &digest, sizeof digest) == 0) {
    require(record_same_contents(file, transfer, remembered[slot].transfer));
    return;
  }
  remembered[slot].digest = digest;
  remembered[slot].transfer = transfer;
  require(record_contents(file, transfer, bytes, size));
}

typedef struct {
  CopyCall copy;
  uint64_t transfer;
} Arrival;

static void write_arrival(const Arrival *arrival) {
  const CopyCall *copy = &arrival->copy;
  uint64_t rows = copy->height * copy->depth, size = rows * copy->width;
  unsigned char *packed = rows > 1 ? malloc(size) : NULL;
  for (uint64_t row = 0; packed && row < rows; row++)
    memcpy(packed + row * copy->width,
           copy->host + row / copy->height * copy->slice_pitch + row % copy->height * copy->pitch,
           copy->width);
  pthread_mutex_lock(&lock);
  if (rows == 1 || packed)
    write_contents(arrival->transfer, packed ? packed : copy->host, size);
  else
    require(false);
  pthread_mutex_unlock(&lock);
  free(packed);
}

static void on_arrival(cudaStream_t stream, cudaError_t status, void *arrival) {
  (void)stream;
  if (status == cudaSuccess) write_arrival(arrival);
  free(arrival);
}

// The bytes of an asynchronous copy are read in its stream, which leaves the program's overlap, and
// any missing wait, as it was. A copy to pageable memory blocks anyway.
static void await_arrival(const Arrival *arrival) {
  const CopyCall *copy = &arrival->copy;
  if (copy->is_async && memory_type(copy->host) != cudaMemoryTypeUnregistered) {
    Arrival *kept = malloc(sizeof *kept);
    if (kept) *kept = *arrival;
    if (kept && cudaStreamAddCallback(copy->stream, on_arrival, kept, 0) == cudaSuccess) return;
    free(kept);
  }
  if (!copy->is_async || cudaStreamSynchronize(copy->stream) == cudaSuccess) write_arrival(arrival);
}

static void note_copy(const ApiCall *call, const CopyCall *copy) {
  uint64_t rows = copy->height * copy->depth;
  Transfer transfer = {
      .size = rows * copy->width,
      .row_size = rows > 1 ? copy->width : 0,
      .error = call->result ? cudaGetErrorName(call->result) : "",
  };
  if (!transfer.size) return;
  enter();
  const Allocation *source = allocation_at(copy->source);
  if (source) transfer.type = allocation_type(source, copy->source, transfer.size);
  Arrival arrival = {*copy, write_transfer(transfer, call, source)};
  leave();
  if (call->result == cudaSuccess) await_arrival(&arrival);
}

static void note_launch(const ApiCall *call, const char *symbol) {
  Signature signature = signature_of(symbol);
  void **arguments = call_kernel_arguments(call);
  enter();
  latest_launch = (LaunchNote){.number = ++launch_count, .site = call->site};
  memcpy(latest_launch.kernel, signature.name, sizeof signature.name);
  for (unsigned i = 0; arguments && i < signature.pointer_count; i++) {
    const void *address = *(void **)arguments[signature.pointers[i].position];
    Allocation *allocation = allocation_at(address);
    if (!allocation) continue;
    allocation_note_view(allocation, address, signature.pointers[i]);
    if (!signature.pointers[i].writable) continue;
    allocation->writer = latest_launch;
    allocation->owner = thread_number;
  }
  leave();
}

static void name_device(void) {
  int device;
  struct cudaDeviceProp properties;
  if (__atomic_exchange_n(&device_is_named, true, __ATOMIC_RELAXED) ||
      cudaGetDevice(&device) != cudaSuccess ||
      cudaGetDeviceProperties(&properties, device) != cudaSuccess)
    return;
  enter();
  require(record_device(file, properties.name));
  leave();
}

static void note_allocation(const ApiCall *call, const AllocationCall *made) {
  if (!made->size) return;
  name_device();
  if (zero_fill && made->is_fresh) clear_allocation(made);
  enter();
  Allocation *allocation = allocation_add(made->start, made->size, made->kind);
  require(allocation && record_allocation(file, (uintptr_t)made->start, made->size));
  if (allocation) {
    allocation->site = call->site;
    allocation->owner = thread_number;
    allocation->seen_launch = launch_count;
  }
  leave();
}

// Kernels reach managed memory through any pointer, but are believed to write pinned memory only
// when handed it. The lock is held.
static bool may_have_changed(const Allocation *allocation) {
  if (allocation->kind == MEMORY_DEVICE) return false;
  bool launched_since = allocation->kind == MEMORY_MANAGED && allocation->owner == thread_number &&
                        latest_launch.number > allocation->seen_launch;
  return launched_since || allocation->writer.number > allocation->seen_launch;
}

// The lock is held, and the device is idle.
static void take_snapshot(const ApiCall *call, Allocation *allocation) {
  Transfer transfer = {
      .size = allocation->size,
      .type = allocation_type(allocation, allocation->start, allocation->size),
      .is_snapshot = true,
  };
  allocation->seen_launch = launch_count;
  write_contents(write_transfer(transfer, call, allocation), allocation->start, allocation->size);
}

static void snapshot_after_wait(const ApiCall *call, bool is_last_chance) {
  enter();
  for (Allocation *each = first_host_allocation(); each; each = each->next) {
    // Another thread's kernels may have started again already.
    if (each->owner != thread_number || !may_have_changed(each)) continue;
    uint64_t waits = ++each->waits;
    if (is_last_chance || waits <= SNAPSHOT_BUDGET / each->size || (waits & (waits - 1)) == 0)
      take_snapshot(call, each);
  }
  leave();
}

// Waiting for the device would invalidate a capture.
static bool make_idle(void) {
  return !atomic_load(&open_captures) && cudaDeviceSynchronize() == cudaSuccess;
}

static void before_free(const ApiCall *call, const void *pointer) {
  enter();
  Allocation *allocation = allocation_at(pointer);
  bool changed = allocation && may_have_changed(allocation);
  leave();
  // Freeing waits for the device in any case.
  bool idle = changed && make_idle();
  enter();
  allocation = allocation_at(pointer);
  if (allocation && allocation->start == pointer) {
    if (idle) take_snapshot(call, allocation);
    allocation_remove(allocation);
  }
  leave();
}

static void before_reset(const ApiCall *call) {
  enter();
  bool has_host_allocations = first_host_allocation();
  leave();
  if (has_host_allocations && make_idle()) snapshot_after_wait(call, true);
  enter();
  allocations_clear();
  open_captures = 0;
  leave();
}

static void before(const ApiCall *call) {
  if (getpid() != recorded_process) return;
  const void *freed = call_freed_pointer(call);
  if (freed) before_free(call, freed);
  if (call->function == API_cudaDeviceReset) before_reset(call);
}

static void note_call(const ApiCall *call) {
  CopyCall copy;
  AllocationCall allocation;
  const char *kernel = runtime->launched_kernel(call);
  if (kernel) note_launch(call, kernel);
  if (call_copies_to_host(call, &copy)) note_copy(call, &copy);
  if (call->result != cudaSuccess) return;
  if (call->function == API_cudaGraphLaunch) note_launch(call, "graph");
  if (call_allocates(call, &allocation)) note_allocation(call, &allocation);
  if (call->function == API_cudaDeviceSynchronize) snapshot_after_wait(call, false);
}

static void after(const ApiCall *call) {
  if (getpid() != recorded_process) return;
  // In relaxed mode, our waits for other streams leave the program's captures alone.
  enum cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  atomic_fetch_add(&open_captures, call_capture_change(call));
  bool relaxed =
      atomic_load(&open_captures) && cudaThreadExchangeStreamCaptureMode(&mode) == cudaSuccess;
  note_call(call);
  if (relaxed) cudaThreadExchangeStreamCaptureMode(&mode);
}

const ApiHook *cuemu_tool_attach(const ToolHost *host) {
  static const ApiHook recording = {.before = before, .after = after}, idle = {0};
  path = getenv(RECORDING_VARIABLE);
  if (!path) {
    message(MESSAGE_ERROR, "this tool is for `cuemu compare` to load");
    return NULL;
  }
  file = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
  if (file >= 0 && (flock(file, LOCK_EX | LOCK_NB) != 0 || lseek(file, 0, SEEK_END) != 0)) {
    message(MESSAGE_WARNING, "only the first process that uses CUDA is compared, not this one");
    close(file);
    return &idle;
  }
  if (file < 0 || !record_start(file, host->backend)) {
    message(MESSAGE_ERROR, "cannot record to %s: %s", path, strerror(errno));
    unlink(path);
    return NULL;
  }
  runtime = host;
  recorded_process = getpid();
  zero_fill = getenv(ZERO_FILL_VARIABLE);
  return &recording;
}

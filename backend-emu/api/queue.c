// Runs streams. No thread owns one: whoever queues its first task, or finishes one, starts the
// next.
//
// A stream with tasks is in exactly one of three states: its head is running, or it waits in the
// list of the task that its head awaits, or it is in the list that advance is working through.
// Kernels go to the executor; only long copies and host functions need threads of our own.
#include "backend-emu/api/queue.h"

#include <sched.h>
#include <time.h>

#include "backend-emu/api/graph/hooks.h"
#include "backend-emu/api/report.h"
#include "support/os.h"

enum { STREAM_CAPACITY = 4096, SPIN_NANOSECONDS = 100000, YIELDS_BEFORE_SLEEPING = 200 };

typedef struct {
  bool started;
  unsigned busy; // with this many jobs
  Task *first, *last;
  pthread_cond_t has_job;
} Helper;

static Helper copy_helper = {.has_job = PTHREAD_COND_INITIALIZER};
static Helper callback_helper = {.has_job = PTHREAD_COND_INITIALIZER};
static unsigned helper_jobs;

static pthread_cond_t progress = PTHREAD_COND_INITIALIZER;
static uint64_t last_task_id;

bool queues_were_used(void) { return last_task_id; }

Task *task_retain(Task *task) {
  task->references++;
  return task;
}

void task_release(Task *task) {
  if (task && --task->references == 0) free(task);
}

static void set_state(Task *task, TaskState state) {
  task->state = state;
  if (task->has_sleeper) pthread_cond_broadcast(&progress);
}

static bool is_cancelled(const Task *task) {
  return task->stream->device->fault && !task->operation->type->runs_after_fault;
}

static cudaError_t run(Task *task) {
  if (is_cancelled(task)) return cudaSuccess;
  if (task->ticket) observe_host(&(HostEvent){.kind = HOST_RUN, .ticket = task->ticket});
  return task->operation->type->run(task->operation, task);
}

// Sleepers tell the executor whether they can still be of help; see wait_for.
static void count_helper_job(int change) {
  bool was_idle = !helper_jobs;
  helper_jobs += change;
  if (was_idle || !helper_jobs) pthread_cond_broadcast(&progress);
}

static void *serve(void *argument) {
  Helper *helper = argument;
  emu_lock();
  for (;;) {
    while (!helper->first) emu_sleep(&helper->has_job);
    Task *task = helper->first;
    helper->first = task->next_job;
    task_finish(task, run(task));
    helper->busy--;
    count_helper_job(-1);
  }
  return NULL;
}

static Helper *helper_for(Runner runner) {
  return runner == RUN_ON_COPY_THREAD       ? &copy_helper
         : runner == RUN_ON_CALLBACK_THREAD ? &callback_helper
                                            : NULL;
}

static void hand_over(Helper *helper, Task *task) {
  *(helper->first ? &helper->last->next_job : &helper->first) = task;
  helper->last = task;
  helper->busy++;
  count_helper_job(1);
  pthread_cond_signal(&helper->has_job);
}

// Returns whether the task is already over.
static bool start(Task *task) {
  if (task->awaited && !task_is_done(task->awaited)) {
    task->stream->next_waiting = task->awaited->waiting_streams;
    task->awaited->waiting_streams = task->stream;
    return false;
  }
  if (!task->operation) {
    task->done_at = os_nanoseconds();
    return true;
  }
  if (is_cancelled(task)) return true;
  if (task->runner == RUN_ON_CALLER) {
    set_state(task, TASK_CALLERS_TURN);
    return false;
  }
  if (helper_for(task->runner)) {
    hand_over(helper_for(task->runner), task);
    return false;
  }
  cudaError_t error = run(task);
  if (error) device_fail(task->stream->device, error);
  return error || task->runner == RUN_AT_ONCE;
}

static void push(Stream **list, Stream *stream) {
  stream->next_waiting = *list;
  *list = stream;
}

static void free_if_unused(Stream *stream) {
  if (stream->abandoned && !stream->head && !stream->holders) free(stream);
}

static bool is_legacy(const Stream *stream) { return stream == stream->device->legacy_stream; }
static bool is_blocking(const Stream *stream) { return !(stream->flags & cudaStreamNonBlocking); }

static Stream **busy_list(Device *device, BusyList list) {
  return list == BUSY_BLOCKING ? &device->busy_blocking_streams : &device->busy_streams;
}

// Each list is in the order of its streams' last tasks, the newest first.
static void list_as_busy(Stream *stream) {
  for (BusyList list = BUSY_ANY; list <= (is_blocking(stream) ? BUSY_BLOCKING : BUSY_ANY); list++) {
    struct BusyLinks *links = &stream->busy[list];
    links->link = busy_list(stream->device, list);
    links->next = *links->link;
    if (links->next) links->next->busy[list].link = &links->next;
    *links->link = stream;
  }
}

static void unlist_as_busy(const Stream *stream) {
  for (BusyList list = BUSY_ANY; list <= (is_blocking(stream) ? BUSY_BLOCKING : BUSY_ANY); list++) {
    const struct BusyLinks *links = &stream->busy[list];
    *links->link = links->next;
    if (links->next) links->next->busy[list].link = links->link;
  }
}

// Takes a task off its stream, and lists the streams that can now go on.
static void retire(Task *task, Stream **ready) {
  for (Stream *waiting = task->waiting_streams, *next; waiting; waiting = next) {
    next = waiting->next_waiting;
    push(ready, waiting);
  }
  Stream *stream = task->stream;
  stream->length--;
  if ((stream->head = task->next)) {
    push(ready, stream);
  } else {
    stream->tail = NULL;
    unlist_as_busy(stream);
    free_if_unused(stream);
  }
  operation_release(task->operation);
  task_release(task->awaited);
  set_state(task, TASK_DONE);
  task_release(task);
}

static void advance(Stream *ready) {
  while (ready) {
    Stream *stream = ready;
    ready = stream->next_waiting;
    if (start(stream->head)) retire(stream->head, &ready);
  }
}

void task_finish(Task *task, cudaError_t error) {
  if (error) device_fail(task->stream->device, error);
  Stream *ready = NULL;
  retire(task, &ready);
  advance(ready);
}

// Most waits are for a small kernel, and are over before a sleeping thread could be woken.
static void spin_for(const Task *task, TaskState state) {
  emu_unlock();
  uint64_t deadline = os_nanoseconds() + SPIN_NANOSECONDS;
  while (task->state < state && os_nanoseconds() < deadline) sched_yield();
  emu_lock();
}

static void wait_for(Task *task, TaskState state) {
  if (task->state < state) spin_for(task, state);
  while (task->state < state) {
    task->has_sleeper = true;
    // A copy or a host function under way may yet release a kernel that spins.
    bool only_kernels_run = !helper_jobs;
    if (only_kernels_run) exec_host_wait_begin();
    emu_sleep(&progress);
    if (only_kernels_run) exec_host_wait_end();
  }
}

void task_wait(Task *task) {
  wait_for(task_retain(task), TASK_DONE);
  task_release(task);
}

HostEvent on_stream(const Stream *stream, HostEvent event) {
  if (!stream) return event;
  event.stream = stream;
  event.stream_number = stream->id;
  event.stream_kind = is_legacy(stream)     ? STREAM_LEGACY
                      : is_blocking(stream) ? STREAM_BLOCKING
                                            : STREAM_NON_BLOCKING;
  event.device = stream->device->ordinal;
  return event;
}

void observe_stream(const Stream *stream, HostEvent event) {
  if (exec_observer) observe(on_stream(stream, event));
}

static const Stream *find_busy(const Device *device, BusyList list, uint64_t last_id) {
  const Stream *stream = *busy_list((Device *)device, list);
  // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): a stream leaves these lists before it is freed
  while (stream && stream->head->id > last_id) stream = stream->busy[list].next;
  return stream;
}

static void wait_for_streams(const Device *device, BusyList list, uint64_t last_id) {
  for (const Stream *stream; (stream = find_busy(device, list, last_id));)
    task_wait(stream->tail->id <= last_id ? stream->tail : stream->head);
}

void device_wait(const Device *device) { wait_for_streams(device, BUSY_ANY, last_task_id); }

void devices_wait(void) {
  uint64_t last_id = last_task_id;
  for (int i = 0; i < device_count; i++) wait_for_streams(&devices[i], BUSY_ANY, last_id);
}

void stream_wait(const Stream *stream) {
  if (is_legacy(stream))
    wait_for_streams(stream->device, BUSY_BLOCKING, last_task_id);
  else if (stream->tail)
    task_wait(stream->tail);
}

bool stream_is_busy(const Stream *stream) {
  return is_legacy(stream) ? stream->device->busy_blocking_streams != NULL : stream->head != NULL;
}

void stream_abandon(Stream *stream) {
  stream->abandoned = true;
  free_if_unused(stream);
}

void stream_hold(Stream *stream) {
  Stream *before = this_thread.held_stream;
  this_thread.held_stream = stream;
  if (stream) stream->holders++;
  if (!before) return;
  before->holders--;
  free_if_unused(before);
}

// The task may be done, and so freed, on return, unless `kept` asks for a reference.
static cudaError_t append(Stream *stream, Task contents, Task **kept) {
  Task *task = malloc(sizeof *task);
  if (!task) return cudaErrorMemoryAllocation;
  *task = contents;
  task->stream = stream;
  task->id = ++last_task_id;
  task->references = 1;
  if (task->awaited) task_retain(task->awaited);
  if (kept) *kept = task_retain(task);

  stream->length++;
  stream->last_id = task->id;
  if (stream->tail) unlist_as_busy(stream);
  list_as_busy(stream);
  if (stream->tail) {
    stream->tail = stream->tail->next = task;
    return cudaSuccess;
  }
  stream->head = stream->tail = task;
  stream->next_waiting = NULL;
  advance(stream);
  return cudaSuccess;
}

static void wait_for_room(const Stream *stream) {
  if (stream->length < STREAM_CAPACITY) return;
  Task *middle = stream->head;
  for (int i = 0; i < STREAM_CAPACITY / 2; i++) middle = middle->next;
  task_wait(middle);
}

// The analyzer cannot follow counted references, nor see that nothing enters an abandoned stream.
// NOLINTBEGIN(clang-analyzer-unix.Malloc)

// The legacy stream waits for every blocking stream, and they for it. What was queued there before
// this stream's own last task has been waited for already.
static cudaError_t follow_implicit_order(Stream *stream) {
  uint64_t ordered_up_to = stream->last_id;
  if (is_legacy(stream)) {
    for (Stream *other = stream->device->busy_blocking_streams;
         other && other->last_id > ordered_up_to; other = other->busy[BUSY_BLOCKING].next)
      if (other != stream) TRY(append(stream, (Task){.awaited = other->tail}, NULL));
    return cudaSuccess;
  }
  const Stream *legacy = stream->device->legacy_stream;
  if (!is_blocking(stream) || !legacy || !legacy->tail || legacy->tail->id < ordered_up_to)
    return cudaSuccess;
  return append(stream, (Task){.awaited = legacy->tail}, NULL);
}

static cudaError_t enqueue(Stream *stream, Task contents, Task **kept) {
  TRY(follow_implicit_order(stream));
  TRY(append(stream, contents, kept));
  wait_for_room(stream);
  return cudaSuccess;
}

void queues_keep_in_step(void) {
  if (!exec_observer || exec_observer->thread_safe || this_thread.in_callback) return;
  for (unsigned round = 0; exec_is_getting_on() || copy_helper.busy; round++) {
    emu_unlock();
    if (round < YIELDS_BEFORE_SLEEPING)
      sched_yield();
    else
      nanosleep(&(struct timespec){.tv_nsec = SPIN_NANOSECONDS *
                                              (round < 2 * YIELDS_BEFORE_SLEEPING ? 1L : 10L)},
                NULL);
    emu_lock();
  }
}

static cudaError_t enqueue_operation(Stream *stream, Operation *operation, Runner runner,
                                     Task **kept) {
  Helper *helper = helper_for(runner);
  if (helper && !helper->started) helper->started = os_start_thread(serve, helper);
  cudaError_t error = helper && !helper->started ? refuse(cudaErrorOperatingSystem,
                                                          "this machine allows no further thread")
                                                 : cudaSuccess;
  Task task = {.operation = operation, .runner = runner};
  if (!error && exec_observer && operation->type->describe) {
    static uint64_t last_ticket;
    HostEvent event = {.ticket = task.ticket = ++last_ticket};
    operation->type->describe(operation, &event);
    observe_stream(stream, event);
  }
  if (!error) error = enqueue(stream, task, kept);
  if (error) operation_release(operation);
  return error;
}

cudaError_t stream_submit(Stream *stream, Operation *operation) {
  if (!operation) return cudaErrorMemoryAllocation;
  if (stream->capture) return capture_operation(stream, operation);
  return enqueue_operation(stream, operation, operation->runner, NULL);
}

cudaError_t stream_run(Stream *stream, Operation *operation) {
  if (!operation) return cudaErrorMemoryAllocation;
  if (stream->capture) {
    operation_release(operation);
    return capture_spoil(stream, cudaErrorStreamCaptureUnsupported,
                         "the stream is being captured, so the call must be an Async one");
  }
  Device *device = stream->device;
  Task *task;
  TRY(enqueue_operation(stream, operation, RUN_ON_CALLER, &task));
  HostEvent synchronised = on_stream(stream, (HostEvent){.kind = HOST_SYNCHRONIZE});
  wait_for(task, TASK_CALLERS_TURN);
  if (!task_is_done(task)) task_finish(task, run(task));
  observe(synchronised);
  task_release(task);
  return device_settle(device);
}

cudaError_t stream_mark(Stream *stream, Task **mark) { return enqueue(stream, (Task){0}, mark); }

cudaError_t stream_await(Stream *stream, Task *awaited) {
  return enqueue(stream, (Task){.awaited = awaited}, NULL);
}

// NOLINTEND(clang-analyzer-unix.Malloc)

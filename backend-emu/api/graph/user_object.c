// The program's objects that graphs keep alive. Their destructors run as host functions do.
#include "backend-emu/api/graph/graph.h"
#include "backend-emu/api/graph/hooks.h"
#include "backend-emu/api/report.h"

typedef struct UserObject {
  Handle handle;
  void *data;
  cudaHostFn_t destroy;
  uint64_t own_references, references; // the program's, and all
  uint64_t overdue;                    // references whose release could not be queued
  struct UserObject *next_overdue;
} UserObject;

// A graph's references to one object.
typedef struct Holding {
  UserObject *object;
  uint64_t count;
  struct Holding *next;
} Holding;

typedef struct {
  Operation header;
  UserObject *object;
  uint64_t count;
} Release;

static const HandleType object_type = {.noun = "user object"};

static cudaError_t run_release(const Operation *operation, Task *task) {
  (void)task;
  const Release *release = (const Release *)operation;
  UserObject *object = release->object;
  if ((object->references -= release->count)) return cudaSuccess;
  handle_remove(&object->handle);
  emu_unlock();
  this_thread.in_callback = true;
  object->destroy(object->data);
  this_thread.in_callback = false;
  emu_lock();
  free(object);
  return cudaSuccess;
}

static const OperationType release_type = {.run = run_release, .runs_after_fault = true};

static UserObject *overdue_objects;

static cudaError_t queue_release(Stream *lane, UserObject *object, uint64_t count, Task *awaited) {
  if (awaited) TRY(stream_await(lane, awaited));
  Release *release = operation_create(&release_type, RUN_ON_CALLBACK_THREAD, sizeof *release);
  if (!release) return cudaErrorMemoryAllocation;
  release->object = object;
  release->count = count;
  return stream_submit(lane, &release->header);
}

static void release_after(UserObject *object, uint64_t count, Task *awaited) {
  Stream *lane = lane_create(current_device());
  if (!lane || queue_release(lane, object, count, awaited)) {
    if (!object->overdue) {
      object->next_overdue = overdue_objects;
      overdue_objects = object;
    }
    object->overdue += count;
  }
  if (lane) stream_abandon(lane);
}

void user_objects_catch_up(void) {
  if (!overdue_objects) return;
  for (int i = 0; i < device_count; i++)
    if (devices[i].busy_streams) return; // perhaps with a launch that uses them
  UserObject *list = overdue_objects;
  overdue_objects = NULL;
  for (UserObject *object; (object = list);) {
    uint64_t count = object->overdue;
    list = object->next_overdue;
    object->overdue = 0;
    release_after(object, count, NULL);
  }
}

static Holding *holding_of(const Graph *graph, const UserObject *object) {
  Holding *holding = graph->holdings;
  while (holding && holding->object != object) holding = holding->next;
  return holding;
}

static cudaError_t hold(Graph *graph, UserObject *object, uint64_t count) {
  Holding *holding = holding_of(graph, object);
  if (!holding) {
    if (!(holding = malloc(sizeof *holding))) return cudaErrorMemoryAllocation;
    *holding = (Holding){object, 0, graph->holdings};
    graph->holdings = holding;
  }
  holding->count += count;
  object->references += count;
  return cudaSuccess;
}

cudaError_t holdings_copy(const Graph *from, Graph *to) {
  for (const Holding *holding = from->holdings; holding; holding = holding->next)
    if (holding->count) TRY(hold(to, holding->object, holding->count));
  return cudaSuccess;
}

void holdings_release(Graph *graph) {
  for (Holding *holding; (holding = graph->holdings); free(holding)) {
    graph->holdings = holding->next;
    if (holding->count) release_after(holding->object, holding->count, graph->last_launch);
  }
}

static cudaError_t object_find(cudaUserObject_t handle, unsigned count, UserObject **object) {
  TRY(handle_require_value(&object_type, handle, (void **)object));
  return count && count <= INT_MAX ? cudaSuccess : cudaErrorInvalidValue;
}

static cudaError_t check_owned(uint64_t owned, unsigned count) {
  if (count <= owned) return cudaSuccess;
  return refuse(cudaErrorInvalidValue, "it gives up %u references, but has only %u", count,
                (unsigned)owned);
}

cudaError_t emu_cudaUserObjectCreate(cudaUserObject_t *object, void *data, cudaHostFn_t destroy,
                                     unsigned count, unsigned flags) {
  if (!object || !destroy || !count || count > INT_MAX) return cudaErrorInvalidValue;
  if (flags != cudaUserObjectNoDestructorSync)
    return refuse(cudaErrorInvalidValue, "the flags must be cudaUserObjectNoDestructorSync");
  UserObject *made = malloc(sizeof *made);
  if (!made) return cudaErrorMemoryAllocation;
  *made =
      (UserObject){.data = data, .destroy = destroy, .own_references = count, .references = count};
  handle_add(&made->handle, &object_type, made, made, NULL);
  *object = (cudaUserObject_t)made;
  return cudaSuccess;
}

cudaError_t emu_cudaUserObjectRetain(cudaUserObject_t object, unsigned count) {
  UserObject *found;
  TRY(object_find(object, count, &found));
  found->own_references += count;
  found->references += count;
  return cudaSuccess;
}

cudaError_t emu_cudaUserObjectRelease(cudaUserObject_t object, unsigned count) {
  UserObject *found;
  TRY(object_find(object, count, &found));
  TRY(check_owned(found->own_references, count));
  found->own_references -= count;
  release_after(found, count, NULL);
  return cudaSuccess;
}

cudaError_t emu_cudaGraphRetainUserObject(cudaGraph_t graph, cudaUserObject_t object,
                                          unsigned count, unsigned flags) {
  Graph *holder;
  UserObject *found;
  TRY(graph_find(graph, &holder));
  TRY(object_find(object, count, &found));
  if (flags & ~cudaGraphUserObjectMove) return cudaErrorInvalidValue;
  if (flags) TRY(check_owned(found->own_references, count));
  TRY(hold(holder, found, count));
  return flags ? emu_cudaUserObjectRelease(object, count) : cudaSuccess;
}

cudaError_t emu_cudaGraphReleaseUserObject(cudaGraph_t graph, cudaUserObject_t object,
                                           unsigned count) {
  Graph *holder;
  UserObject *found;
  TRY(graph_find(graph, &holder));
  TRY(object_find(object, count, &found));
  Holding *holding = holding_of(holder, found);
  if (!holding) return refuse(cudaErrorInvalidValue, "the graph has no reference to the object");
  TRY(check_owned(holding->count, count));
  holding->count -= count;
  release_after(found, count, NULL);
  return cudaSuccess;
}

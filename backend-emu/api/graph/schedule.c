// Launches a graph by queueing all of it at once. Each chain of nodes gets a stream, its lane, so
// that branches run side by side; the first chain uses the program's own stream. Only a
// conditional node makes the launch wait.
#include "backend-emu/api/event.h"
#include "backend-emu/api/graph/graph.h"
#include "backend-emu/api/stream.h"

// Where a node was queued.
typedef struct {
  Stream *lane; // null once a dependent has taken it over
  Task *end;    // null if the node was over at once
} Step;

Stream *lane_create(Device *device) {
  Stream *lane = calloc(1, sizeof *lane);
  if (lane) *lane = (Stream){.device = device, .flags = cudaStreamNonBlocking};
  return lane;
}

// Observers hear of a graph's edges as of events, with `identity` for the event.
static Task *note_end(Stream *lane, const void *identity) {
  observe_stream(lane, (HostEvent){.kind = HOST_RECORD, .event = identity});
  return lane->tail ? task_retain(lane->tail) : NULL;
}

static cudaError_t follow(Stream *lane, Task *end, const void *identity) {
  observe_stream(lane, (HostEvent){.kind = HOST_WAIT, .event = identity});
  return end && !task_is_done(end) && end->stream != lane ? stream_await(lane, end) : cudaSuccess;
}

static cudaError_t queue_graph(Graph *graph, Stream *stream);

static cudaError_t queue_conditional(const Work *work, Stream *lane) {
  do {
    Task *decided;
    TRY(stream_mark(lane, &decided));
    task_wait(decided);
    task_release(decided);
    Graph *body = conditional_choice(work);
    if (!body || lane->device->fault) break;
    TRY(queue_graph(body, lane));
  } while (work->parameters.conditional.type == cudaGraphCondTypeWhile);
  return cudaSuccess;
}

static cudaError_t queue_node(const Node *node, Stream *lane) {
  const Work *work = &node->work;
  if (node->disabled) return cudaSuccess;
  TRY(work_check(work)); // again, since other threads go on while a launch waits
  if (work->operation) return stream_submit(lane, operation_retain(work->operation));
  if (work->child) return queue_graph(work->child, lane);
  if (work->condition) return queue_conditional(work, lane);
  if (work->memory) return graph_memory_launch(node, lane);
  if (node_type(node) == cudaGraphNodeTypeEventRecord)
    return event_record(work->parameters.eventRecord.event, lane);
  if (node_type(node) == cudaGraphNodeTypeWaitEvent)
    return event_await(work->parameters.eventWait.event, lane);
  return cudaSuccess;
}

static bool take_lane(Step *from, Step *to, const Device *device) {
  if (!from->lane || (device && from->lane->device != device)) return false;
  to->lane = from->lane;
  from->lane = NULL;
  return true;
}

// `start` is the step on which roots depend.
static cudaError_t place_node(const Node *node, Step *steps, Step *start, Device *home) {
  const Links *before = &node->dependencies;
  Device *device = node->work.device;
  Step *step = &steps[node->index];
  bool placed = !before->count && take_lane(start, step, device);
  for (size_t i = 0; i < before->count && !placed; i++)
    placed = take_lane(&steps[before->nodes[i]->index], step, device);
  if (!placed && !(step->lane = lane_create(device ? device : home)))
    return cudaErrorMemoryAllocation;

  if (!before->count) TRY(follow(step->lane, start->end, start));
  for (size_t i = 0; i < before->count; i++)
    TRY(follow(step->lane, steps[before->nodes[i]->index].end, before->nodes[i]));
  cudaError_t error = queue_node(node, step->lane);
  step->end = note_end(step->lane, node);
  return error;
}

static cudaError_t queue_graph(Graph *graph, Stream *stream) {
  // Launches of one graph do not overlap.
  TRY(follow(stream, graph->last_launch, graph));
  size_t count = graph->order.count;
  Step *steps = calloc(count + 1, sizeof *steps);
  if (!steps) return cudaErrorMemoryAllocation;
  // A mark also waits for whatever the default streams' rules put before the launch.
  Step start = {.lane = stream};
  cudaError_t error = stream_mark(stream, &start.end);
  observe_stream(stream, (HostEvent){.kind = HOST_RECORD, .event = &start});
  for (size_t i = 0, awaited = 0; i < count && !error; i++) {
    // Programs omit the edge from the kernel that sets a condition, and on a GPU it wins the race.
    for (; graph->order.nodes[i]->work.condition && awaited < i; awaited++) {
      Task *end = steps[graph->order.nodes[awaited]->index].end;
      if (end) task_wait(end);
    }
    error = place_node(graph->order.nodes[i], steps, &start, stream->device);
  }

  for (size_t i = 0; i < count; i++) {
    if (steps[i].lane && steps[i].lane != stream) {
      cudaError_t joined = follow(stream, steps[i].end, graph->nodes.nodes[i]);
      if (!error) error = joined;
      stream_abandon(steps[i].lane);
    }
    task_release(steps[i].end);
  }
  free(steps);
  task_release(start.end);
  task_release(graph->last_launch);
  graph->last_launch = note_end(stream, graph);
  return error;
}

// So that a launch that is refused does nothing.
static cudaError_t check_graph(const Graph *graph, bool frees_on_launch) {
  for (size_t i = 0; i < graph->nodes.count; i++) {
    const Node *node = graph->nodes.nodes[i];
    TRY(work_check(&node->work));
    if (node->work.memory) TRY(graph_memory_check(node, frees_on_launch));
    FOR_EACH_INNER_GRAPH (inner, &node->work) TRY(check_graph(*inner, frees_on_launch));
  }
  return cudaSuccess;
}

static cudaError_t launch(Graph *graph, Stream *queue) {
  Device *device = queue->device;
  if (graph->has_conditional_nodes) {
    // The launch before may still set a condition.
    if (graph->last_launch) task_wait(graph->last_launch);
    conditions_reset(graph);
  }
  TRY(queue_graph(graph, queue));
  device->unawaited_site = (CallSite){{this_thread.call->caller}};
  device_note_unawaited(device, graph->last_launch);
  return stream_end_launch(queue);
}

cudaError_t emu_cudaGraphLaunch(cudaGraphExec_t exec, cudaStream_t stream) {
  Executable *found;
  Stream *queue;
  TRY(executable_find(exec, &found));
  TRY(stream_find(stream, &queue));
  TRY(check_graph(found->graph, found->flags & cudaGraphInstantiateFlagAutoFreeOnLaunch));
  found->references++;
  cudaError_t error = launch(found->graph, queue);
  executable_release(found);
  return error;
}

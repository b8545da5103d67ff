// Stream capture: work that enters a capturing stream becomes a node, and events become edges.
#include "backend-emu/api/graph/capture.h"

#include "backend-emu/api/report.h"
#include "backend-emu/api/stream.h"

struct CapturePoint {
  uint64_t serial; // of its capture
  Links frontier;
};

Capture *captures;

bool capture_writes(const Graph *graph) {
  for (const Capture *capture = captures; capture; capture = capture->next)
    for (const Graph *each = capture->graph; each; each = each->parent ? each->parent->graph : NULL)
      if (each == graph) return true;
  return false;
}

void capture_invalidate(Capture *capture) {
  if (!capture->spoiled_by) capture->spoiled_by = this_thread.call->name;
}

cudaError_t capture_spoil_if(const Stream *stream, cudaError_t error) {
  if (error && stream->capture) capture_invalidate(stream->capture->capture);
  return error;
}

cudaError_t capture_spoil(const Stream *stream, cudaError_t error, const char *reason) {
  return capture_spoil_if(stream, refuse(error, "%s", reason));
}

cudaError_t capture_check_valid(const Capture *capture) {
  if (!capture->spoiled_by) return cudaSuccess;
  return refuse(cudaErrorStreamCaptureInvalidated, "the capture was invalidated when %s failed",
                capture->spoiled_by);
}

static cudaError_t merge(Links *into, const Links *from) {
  for (size_t i = 0; i < from->count; i++)
    if (!links_have(into, from->nodes[i])) TRY(links_add(into, from->nodes[i], &from->data[i]));
  return cudaSuccess;
}

static cudaError_t add_work(Branch *branch, Work *work) {
  Node *node;
  TRY(capture_spoil_if(branch->stream,
                       graph_add(branch->capture->graph, &branch->frontier, work, &node)));
  branch->frontier.count = 0;
  return capture_spoil_if(branch->stream, links_add(&branch->frontier, node, NULL));
}

cudaError_t capture_operation(Stream *stream, Operation *operation) {
  if (!operation->type->as_node) {
    operation_release(operation);
    return capture_spoil(stream, cudaErrorStreamCaptureUnsupported,
                         "a graph cannot hold this call");
  }
  Work work;
  work_of_operation(operation, stream->device, &work);
  return add_work(stream->capture, &work);
}

cudaError_t capture_node(Stream *stream, NodeParameters *parameters) {
  Work work;
  TRY(work_create(parameters, NULL, &work));
  *parameters = work.parameters;
  return add_work(stream->capture, &work);
}

// Returns the graph.
static Graph *finish(Capture *capture) {
  Capture **link = &captures;
  while (*link != capture) link = &(*link)->next;
  *link = capture->next;
  for (Branch *branch = &capture->origin, *next; branch; branch = next) {
    next = branch->next;
    if (branch->stream) branch->stream->capture = NULL;
    links_free(&branch->frontier);
    if (branch != &capture->origin) free(branch);
  }
  Graph *graph = capture->graph;
  links_free(&capture->dismissed);
  free(capture);
  return graph;
}

void capture_abandon(Capture *capture) {
  bool owns_graph = capture->owns_graph;
  Graph *graph = finish(capture);
  if (owns_graph) graph_destroy(graph);
}

void capture_forget_stream(Stream *stream) {
  Branch *branch = stream->capture;
  branch->stream = NULL;
  if (branch == &branch->capture->origin) capture_abandon(branch->capture);
}

cudaError_t capture_point_create(const Stream *stream, CapturePoint **made) {
  CapturePoint *point = calloc(1, sizeof *point);
  if (!point || merge(&point->frontier, &stream->capture->frontier)) {
    capture_point_destroy(point);
    return cudaErrorMemoryAllocation;
  }
  point->serial = stream->capture->capture->serial;
  *made = point;
  return cudaSuccess;
}

void capture_point_destroy(CapturePoint *point) {
  if (point) links_free(&point->frontier);
  free(point);
}

static cudaError_t capture_of(const CapturePoint *point, Capture **capture) {
  for (*capture = captures; *capture; *capture = (*capture)->next)
    if ((*capture)->serial == point->serial && !(*capture)->spoiled_by) return cudaSuccess;
  return refuse(cudaErrorInvalidValue,
                "the event was last recorded in a capture, where it only made an edge; to have the "
                "graph record it, use cudaEventRecordExternal");
}

cudaError_t capture_point_refuse(const CapturePoint *point) {
  Capture *capture;
  TRY(capture_of(point, &capture));
  if (this_thread.call->function != API_cudaEventElapsedTime) capture_invalidate(capture);
  return refuse(cudaErrorCapturedEvent, "the event was recorded in a capture, where nothing runs");
}

cudaError_t capture_point_await(const CapturePoint *point, Stream *stream) {
  Capture *capture;
  TRY(capture_spoil_if(stream, capture_of(point, &capture)));
  if (stream == stream->device->legacy_stream) {
    capture_invalidate(capture);
    return refuse(cudaErrorStreamCaptureImplicit, "the legacy stream cannot join a capture");
  }
  if (stream->capture && stream->capture->capture != capture) {
    capture_invalidate(capture);
    return capture_spoil(stream, cudaErrorStreamCaptureMerge,
                         "the event and the stream are in different captures");
  }
  if (!stream->capture) {
    Branch *branch = malloc(sizeof *branch);
    if (!branch) return cudaErrorMemoryAllocation;
    *branch = (Branch){.capture = capture, .stream = stream, .next = capture->origin.next};
    capture->origin.next = stream->capture = branch;
  }
  return merge(&stream->capture->frontier, &point->frontier);
}

// Without a graph, it makes one. On success it takes over the frontier.
static cudaError_t begin(cudaStream_t stream, Graph *graph, Links frontier,
                         enum cudaStreamCaptureMode mode) {
  static uint64_t last_serial;
  Stream *found;
  TRY(stream_find(stream, &found));
  if ((unsigned)mode > cudaStreamCaptureModeRelaxed) return cudaErrorInvalidValue;
  if (found == found->device->legacy_stream)
    return refuse(cudaErrorStreamCaptureUnsupported,
                  "the legacy stream cannot be captured; create a stream, or use "
                  "cudaStreamPerThread");
  if (found->capture) return refuse(cudaErrorIllegalState, "the stream is being captured already");
  Capture *capture = malloc(sizeof *capture);
  Graph *target = graph || !capture ? graph : graph_create();
  if (!capture || !target) {
    free(capture);
    return cudaErrorMemoryAllocation;
  }
  *capture = (Capture){.origin = {capture, found, frontier, NULL},
                       .graph = target,
                       .owns_graph = !graph,
                       .serial = ++last_serial,
                       .mode = mode,
                       .thread = &this_thread,
                       .next = captures};
  captures = capture;
  found->capture = &capture->origin;
  return cudaSuccess;
}

cudaError_t emu_cudaStreamBeginCapture(cudaStream_t stream, enum cudaStreamCaptureMode mode) {
  return begin(stream, NULL, (Links){0}, mode);
}

cudaError_t emu_cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                              const cudaGraphNode_t *dependencies,
                                              const cudaGraphEdgeData *edgeData, size_t count,
                                              enum cudaStreamCaptureMode mode) {
  Graph *found;
  TRY(graph_find(graph, &found));
  TRY(graph_check_complete(found));
  Links frontier = {0};
  cudaError_t error = links_read(&frontier, found, dependencies, edgeData, count);
  if (!error) error = begin(stream, found, frontier, mode);
  if (error) links_free(&frontier);
  return error;
}

// Every path ends on some frontier, so it is enough that each end is on the origin's.
static cudaError_t check_joined(const Capture *capture) {
  for (const Branch *branch = capture->origin.next; branch; branch = branch->next)
    for (size_t i = 0; i < branch->frontier.count; i++) {
      const Node *node = branch->frontier.nodes[i];
      if (!node->dependents.count && !links_have(&capture->origin.frontier, node) &&
          !links_have(&capture->dismissed, node))
        return refuse(cudaErrorStreamCaptureUnjoined,
                      "another stream joined the capture, and this one never waited for its work");
    }
  return cudaSuccess;
}

static cudaError_t find_branch(cudaStream_t stream, Branch **branch) {
  Stream *found;
  TRY(stream_find(stream, &found));
  if ((*branch = found->capture)) return cudaSuccess;
  return refuse(cudaErrorIllegalState, "the stream is not being captured");
}

cudaError_t emu_cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph) {
  Branch *branch;
  if (graph) *graph = NULL;
  TRY(find_branch(stream, &branch));
  Capture *capture = branch->capture;
  if (branch != &capture->origin)
    return capture_spoil(branch->stream, cudaErrorStreamCaptureUnmatched,
                         "the capture began in another stream");
  cudaError_t error =
      capture->mode != cudaStreamCaptureModeRelaxed && capture->thread != &this_thread
          ? refuse(cudaErrorStreamCaptureWrongThread,
                   "another thread began the capture, and not in relaxed mode")
          : capture_check_valid(capture);
  if (!error) error = check_joined(capture);
  if (error || !graph)
    capture_abandon(capture);
  else
    *graph = (cudaGraph_t)finish(capture);
  return error;
}

cudaError_t emu_cudaStreamGetCaptureInfo(cudaStream_t stream, enum cudaStreamCaptureStatus *status,
                                         unsigned long long *id, cudaGraph_t *graph,
                                         const cudaGraphNode_t **dependencies,
                                         const cudaGraphEdgeData **edgeData, size_t *count) {
  Stream *found;
  TRY(stream_find(stream, &found));
  if (!status || (edgeData && !dependencies)) return cudaErrorInvalidValue;
  const Branch *branch = found->capture;
  *status = !branch                       ? cudaStreamCaptureStatusNone
            : branch->capture->spoiled_by ? cudaStreamCaptureStatusInvalidated
                                          : cudaStreamCaptureStatusActive;
  if (*status != cudaStreamCaptureStatusActive) return cudaSuccess;
  if (dependencies) TRY(links_check_lossless(&branch->frontier, edgeData));
  if (id) *id = branch->capture->graph->id;
  if (graph) *graph = (cudaGraph_t)branch->capture->graph;
  if (dependencies) *dependencies = (const cudaGraphNode_t *)branch->frontier.nodes;
  if (edgeData) *edgeData = branch->frontier.data;
  if (count) *count = branch->frontier.count;
  return cudaSuccess;
}

cudaError_t emu_cudaStreamIsCapturing(cudaStream_t stream, enum cudaStreamCaptureStatus *status) {
  return emu_cudaStreamGetCaptureInfo(stream, status, NULL, NULL, NULL, NULL, NULL);
}

cudaError_t emu_cudaStreamUpdateCaptureDependencies(cudaStream_t stream,
                                                    cudaGraphNode_t *dependencies,
                                                    const cudaGraphEdgeData *edgeData, size_t count,
                                                    unsigned flags) {
  Branch *branch;
  TRY(find_branch(stream, &branch));
  if (flags > cudaStreamSetCaptureDependencies) return cudaErrorInvalidValue;
  // The program's list may be the frontier itself.
  Links given = {0};
  cudaError_t error = links_read(&given, branch->capture->graph, dependencies, edgeData, count);
  if (!error && flags == cudaStreamSetCaptureDependencies) {
    if (branch->capture->origin.next) error = merge(&branch->capture->dismissed, &branch->frontier);
    if (!error) branch->frontier.count = 0;
  }
  if (!error) error = merge(&branch->frontier, &given);
  links_free(&given);
  return error;
}

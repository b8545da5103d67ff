// Instantiating a graph: cloning it, and putting its nodes in an order in which they can be queued.
#include "backend-emu/api/graph/graph.h"
#include "backend-emu/api/report.h"
#include "backend-emu/api/stream.h"

static const HandleType executable_type = {.noun = "executable graph"};

cudaError_t executable_find(cudaGraphExec_t handle, Executable **executable) {
  return handle_require_value(&executable_type, handle, (void **)executable);
}

void executable_release(Executable *executable) {
  if (--executable->references) return;
  graph_destroy(executable->graph);
  free(executable);
}

// Leaves out the nodes in or behind a cycle.
static cudaError_t list_in_order(Graph *graph, size_t *satisfied) {
  Links *order = &graph->order;
  for (size_t i = 0; i < graph->nodes.count; i++)
    if (!graph->nodes.nodes[i]->dependencies.count)
      TRY(links_add(order, graph->nodes.nodes[i], NULL));
  for (size_t i = 0; i < order->count; i++) {
    const Links *after = &order->nodes[i]->dependents;
    for (size_t j = 0; j < after->count; j++) {
      Node *next = after->nodes[j];
      if (++satisfied[next->index] == next->dependencies.count) TRY(links_add(order, next, NULL));
    }
  }
  return cudaSuccess;
}

static cudaError_t sort(Graph *graph) {
  size_t *satisfied = calloc(graph->nodes.count + 1, sizeof *satisfied);
  cudaError_t error = satisfied ? list_in_order(graph, satisfied) : cudaErrorMemoryAllocation;
  free(satisfied);
  if (error) return error;
  if (graph->order.count < graph->nodes.count)
    return refuse(cudaErrorInvalidValue, "the graph's dependencies form a cycle");
  for (size_t i = 0; i < graph->nodes.count; i++)
    FOR_EACH_INNER_GRAPH (inner, &graph->nodes.nodes[i]->work) TRY(sort(*inner));
  return cudaSuccess;
}

static void forget_if_instantiated(void *object, void *graph) {
  const Graph **wanted = graph;
  if (*wanted && ((Executable *)object)->graph->origin == (*wanted)->id) *wanted = NULL;
}

static bool is_instantiated(const Graph *graph) {
  handles_visit(&executable_type, forget_if_instantiated, &graph);
  return !graph;
}

static cudaError_t check_flags(unsigned long long flags) {
  if (flags & cudaGraphInstantiateFlagDeviceLaunch)
    return refuse(cudaErrorNotSupported, "the emulator cannot launch graphs from kernels");
  if (flags & ~(unsigned long long)(cudaGraphInstantiateFlagAutoFreeOnLaunch |
                                    cudaGraphInstantiateFlagUseNodePriority))
    return refuse(cudaErrorInvalidValue, "it does not take the flags %#llx", flags);
  return cudaSuccess;
}

static cudaError_t instantiate(cudaGraphExec_t *exec, cudaGraph_t graph, unsigned long long flags,
                               cudaGraphInstantiateResult *result) {
  Graph *found, *clone;
  TRY(graph_find(graph, &found));
  TRY(check_flags(flags));
  if (!exec) return cudaErrorInvalidValue;
  if ((found->has_memory_nodes || found->has_conditional_nodes) && is_instantiated(found))
    return refuse(cudaErrorNotSupported,
                  "a graph with %s nodes can have only one executable graph at a time",
                  found->has_memory_nodes ? "memory" : "conditional");
  TRY(conditionals_check_bodies(found, false));
  if (conditions_check_used(found)) {
    *result = cudaGraphInstantiateConditionalHandleUnused;
    return cudaErrorInvalidValue;
  }
  TRY(graph_clone(found, &clone));
  cudaError_t error = sort(clone);
  if (error == cudaErrorInvalidValue) *result = cudaGraphInstantiateInvalidStructure;
  Executable *made = error ? NULL : malloc(sizeof *made);
  if (!made) {
    graph_destroy(clone);
    return error ? error : cudaErrorMemoryAllocation;
  }
  *made = (Executable){
      .graph = clone, .references = 1, .flags = flags & cudaGraphInstantiateFlagAutoFreeOnLaunch};
  handle_add(&made->handle, &executable_type, made, made, NULL);
  *exec = (cudaGraphExec_t)made;
  *result = cudaGraphInstantiateSuccess;
  return cudaSuccess;
}

cudaError_t emu_cudaGraphInstantiate(cudaGraphExec_t *exec, cudaGraph_t graph,
                                     unsigned long long flags) {
  cudaGraphInstantiateResult result;
  return instantiate(exec, graph, flags, &result);
}

cudaError_t emu_cudaGraphInstantiateWithFlags(cudaGraphExec_t *exec, cudaGraph_t graph,
                                              unsigned long long flags) {
  return emu_cudaGraphInstantiate(exec, graph, flags);
}

cudaError_t emu_cudaGraphInstantiateWithParams(cudaGraphExec_t *exec, cudaGraph_t graph,
                                               cudaGraphInstantiateParams *parameters) {
  if (!parameters) return cudaErrorInvalidValue;
  parameters->errNode_out = NULL;
  parameters->result_out = cudaGraphInstantiateError;
  unsigned long long upload = parameters->flags & cudaGraphInstantiateFlagUpload;
  Stream *stream;
  if (upload) TRY(stream_find(parameters->uploadStream, &stream));
  return instantiate(exec, graph, parameters->flags - upload, &parameters->result_out);
}

// The graph is where it will run already.
cudaError_t emu_cudaGraphUpload(cudaGraphExec_t exec, cudaStream_t stream) {
  Executable *found;
  Stream *queue;
  TRY(executable_find(exec, &found));
  return stream_find(stream, &queue);
}

cudaError_t emu_cudaGraphExecGetFlags(cudaGraphExec_t exec, unsigned long long *flags) {
  Executable *found;
  TRY(executable_find(exec, &found));
  return ANSWER(flags, found->flags);
}

// Launches under way hold their own references to the operations.
cudaError_t emu_cudaGraphExecDestroy(cudaGraphExec_t exec) {
  Executable *found;
  TRY(executable_find(exec, &found));
  handle_remove(&found->handle);
  executable_release(found);
  return cudaSuccess;
}

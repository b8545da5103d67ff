// The many calls that add, read and change nodes, each put as one of the three generic ones.
#include <string.h>

#include "backend-emu/api/graph/graph.h"
#include "backend-emu/api/report.h"
#include "backend-emu/api/transfer.h"

// Moving a graph into itself, or into one of its own children, would make it its own owner.
static cudaError_t check_not_ancestor(const Graph *graph, const NodeParameters *parameters) {
  if (!parameters || parameters->type != cudaGraphNodeTypeGraph) return cudaSuccess;
  bool moves = parameters->graph.ownership == cudaGraphChildGraphOwnershipMove;
  for (; graph; graph = moves && graph->parent ? graph->parent->graph : NULL)
    if ((cudaGraph_t)graph == parameters->graph.graph)
      return refuse(cudaErrorInvalidValue, "a graph cannot be its own child");
  return cudaSuccess;
}

cudaError_t emu_cudaGraphAddNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                 const cudaGraphNode_t *dependencies,
                                 const cudaGraphEdgeData *edgeData, size_t count,
                                 NodeParameters *parameters) {
  Graph *found;
  TRY(graph_find(graph, &found));
  TRY(check_not_ancestor(found, parameters));
  if (!node) return cudaErrorInvalidValue;
  Links after = {0};
  Work work;
  Node *made;
  cudaError_t error = links_read(&after, found, dependencies, edgeData, count);
  if (!error) error = work_create(parameters, NULL, &work);
  if (!error) error = graph_add(found, &after, &work, &made);
  links_free(&after);
  if (error) return error;
  if (parameters->type == cudaGraphNodeTypeMemAlloc)
    parameters->alloc.dptr = work.parameters.alloc.dptr;
  if (work.condition) parameters->conditional.phGraph_out = (cudaGraph_t *)work.bodies;
  *node = (cudaGraphNode_t)made;
  return cudaSuccess;
}

cudaError_t emu_cudaGraphNodeSetParams(cudaGraphNode_t node, NodeParameters *parameters) {
  Node *found;
  Work work;
  TRY(node_find(node, &found));
  TRY(check_not_ancestor(found->graph, parameters));
  if (found->work.child) TRY(graph_check_complete(found->work.child));
  TRY(work_create(parameters, &found->work, &work));
  node_set_work(found, &work);
  return cudaSuccess;
}

cudaError_t emu_cudaGraphExecNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                           NodeParameters *parameters) {
  return executable_set(exec, node, parameters);
}

// Each of the older structs is laid out as its member of the generic one.
static cudaError_t wrap(NodeParameters *made, enum cudaGraphNodeType type, size_t offset,
                        const void *given, size_t size) {
  if (!given) return refuse(cudaErrorInvalidValue, "the node's parameters are null");
  *made = (NodeParameters){.type = type};
  memcpy((char *)made + offset, given, size);
  return cudaSuccess;
}

static cudaError_t unwrap(cudaGraphNode_t node, enum cudaGraphNodeType type, size_t offset,
                          void *answer, size_t size) {
  Node *found;
  TRY(node_find_of_type(node, type, &found));
  if (!answer) return cudaErrorInvalidValue;
  memcpy(answer, (char *)&found->work.parameters + offset, size);
  return cudaSuccess;
}

#define MEMBER_SIZE(member) sizeof(__typeof__(((NodeParameters *)NULL)->member))
#define WRAP(type, member, given)                                                                  \
  wrap(&made, cudaGraphNodeType##type, offsetof(NodeParameters, member), given, MEMBER_SIZE(member))
#define UNWRAP(type, member, answer)                                                               \
  unwrap(node, cudaGraphNodeType##type, offsetof(NodeParameters, member), answer,                  \
         MEMBER_SIZE(member))

static cudaError_t copy_row(NodeParameters *made, void *dst, const void *src, size_t size,
                            enum cudaMemcpyKind kind) {
  *made = (NodeParameters){.type = cudaGraphNodeTypeMemcpy};
  made->memcpy.copyParams = (struct cudaMemcpy3DParms){
      .srcPtr.ptr = (void *)src, .dstPtr.ptr = dst, .extent = {size, 1, 1}, .kind = kind};
  return cudaSuccess;
}

static cudaError_t copy_to_symbol(NodeParameters *made, const void *symbol, const void *src,
                                  size_t size, size_t offset, enum cudaMemcpyKind kind) {
  void *dst;
  TRY(locate_in_variable(symbol, offset, size, kind, cudaMemcpyHostToDevice, &dst));
  return copy_row(made, dst, src, size, kind);
}

static cudaError_t copy_from_symbol(NodeParameters *made, void *dst, const void *symbol,
                                    size_t size, size_t offset, enum cudaMemcpyKind kind) {
  void *src;
  TRY(locate_in_variable(symbol, offset, size, kind, cudaMemcpyDeviceToHost, &src));
  return copy_row(made, dst, src, size, kind);
}

// Each of these defines a call from an expression that fills `made`, and the call's own parameters.
#define DEFINE_ADD(name, fill, ...)                                                                \
  cudaError_t emu_cudaGraphAdd##name(cudaGraphNode_t *node, cudaGraph_t graph,                     \
                                     const cudaGraphNode_t *dependencies, size_t count,            \
                                     __VA_ARGS__) {                                                \
    NodeParameters made;                                                                           \
    TRY(fill);                                                                                     \
    return emu_cudaGraphAddNode(node, graph, dependencies, NULL, count, &made);                    \
  }
#define DEFINE_EXEC_SET(name, fill, ...)                                                           \
  cudaError_t emu_cudaGraphExec##name(cudaGraphExec_t exec, cudaGraphNode_t node, __VA_ARGS__) {   \
    NodeParameters made;                                                                           \
    TRY(fill);                                                                                     \
    return executable_set(exec, node, &made);                                                      \
  }
#define DEFINE_FAMILY(add, set, fill, ...)                                                         \
  DEFINE_ADD(add, fill, __VA_ARGS__)                                                               \
  DEFINE_EXEC_SET(set, fill, __VA_ARGS__)                                                          \
  cudaError_t emu_cudaGraph##set(cudaGraphNode_t node, __VA_ARGS__) {                              \
    NodeParameters made;                                                                           \
    TRY(fill);                                                                                     \
    return emu_cudaGraphNodeSetParams(node, &made);                                                \
  }

// clang-format off
DEFINE_FAMILY(KernelNode, KernelNodeSetParams, WRAP(Kernel, kernel, parameters),
              const struct cudaKernelNodeParams *parameters)
DEFINE_FAMILY(MemsetNode, MemsetNodeSetParams, WRAP(Memset, memset, parameters),
              const struct cudaMemsetParams *parameters)
DEFINE_FAMILY(HostNode, HostNodeSetParams, WRAP(Host, host, parameters),
              const struct cudaHostNodeParams *parameters)
DEFINE_FAMILY(MemcpyNode, MemcpyNodeSetParams, WRAP(Memcpy, memcpy.copyParams, parameters),
              const struct cudaMemcpy3DParms *parameters)
DEFINE_FAMILY(MemcpyNode1D, MemcpyNodeSetParams1D, copy_row(&made, dst, src, size, kind),
              void *dst, const void *src, size_t size, enum cudaMemcpyKind kind)
DEFINE_FAMILY(MemcpyNodeToSymbol, MemcpyNodeSetParamsToSymbol,
              copy_to_symbol(&made, symbol, src, size, offset, kind), const void *symbol,
              const void *src, size_t size, size_t offset, enum cudaMemcpyKind kind)
DEFINE_FAMILY(MemcpyNodeFromSymbol, MemcpyNodeSetParamsFromSymbol,
              copy_from_symbol(&made, dst, symbol, size, offset, kind), void *dst,
              const void *symbol, size_t size, size_t offset, enum cudaMemcpyKind kind)
DEFINE_FAMILY(EventRecordNode, EventRecordNodeSetEvent, WRAP(EventRecord, eventRecord, &event),
              cudaEvent_t event)
DEFINE_FAMILY(EventWaitNode, EventWaitNodeSetEvent, WRAP(WaitEvent, eventWait, &event),
              cudaEvent_t event)
DEFINE_ADD(ChildGraphNode, WRAP(Graph, graph.graph, &child), cudaGraph_t child)
DEFINE_EXEC_SET(ChildGraphNodeSetParams, WRAP(Graph, graph.graph, &child), cudaGraph_t child)
DEFINE_ADD(MemFreeNode, WRAP(MemFree, free, &pointer), void *pointer)
// clang-format on

cudaError_t emu_cudaGraphAddEmptyNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                      const cudaGraphNode_t *dependencies, size_t count) {
  return emu_cudaGraphAddNode(node, graph, dependencies, NULL, count,
                              &(NodeParameters){.type = cudaGraphNodeTypeEmpty});
}

cudaError_t emu_cudaGraphAddMemAllocNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                         const cudaGraphNode_t *dependencies, size_t count,
                                         struct cudaMemAllocNodeParams *parameters) {
  NodeParameters made;
  TRY(WRAP(MemAlloc, alloc, parameters));
  TRY(emu_cudaGraphAddNode(node, graph, dependencies, NULL, count, &made));
  parameters->dptr = made.alloc.dptr;
  return cudaSuccess;
}

cudaError_t emu_cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node,
                                             struct cudaMemcpy3DParms *parameters) {
  return UNWRAP(Memcpy, memcpy.copyParams, parameters);
}

cudaError_t emu_cudaGraphMemsetNodeGetParams(cudaGraphNode_t node,
                                             struct cudaMemsetParams *parameters) {
  return UNWRAP(Memset, memset, parameters);
}

cudaError_t emu_cudaGraphHostNodeGetParams(cudaGraphNode_t node,
                                           struct cudaHostNodeParams *parameters) {
  return UNWRAP(Host, host, parameters);
}

cudaError_t emu_cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t *event) {
  return UNWRAP(EventRecord, eventRecord, event);
}

cudaError_t emu_cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t *event) {
  return UNWRAP(WaitEvent, eventWait, event);
}

cudaError_t emu_cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node,
                                               struct cudaMemAllocNodeParams *parameters) {
  return UNWRAP(MemAlloc, alloc, parameters);
}

cudaError_t emu_cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void *pointer) {
  return UNWRAP(MemFree, free, pointer);
}

cudaError_t emu_cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t *child) {
  Node *found;
  TRY(node_find_of_type(node, cudaGraphNodeTypeGraph, &found));
  return ANSWER(child, (cudaGraph_t)found->work.child);
}

// Changing an executable graph. Its shape is fixed, and so is the kind of thing that each node
// does.
#include "backend-emu/api/graph/graph.h"
#include "backend-emu/api/report.h"

typedef cudaGraphExecUpdateResultInfo Verdict;

static Verdict verdict_on(enum cudaGraphExecUpdateResult result, const Node *node) {
  return (Verdict){result, (cudaGraphNode_t)node, NULL};
}

static Verdict compare_graphs(const Graph *old, const Graph *fresh);

static bool keeps_rows(const struct cudaMemsetParamsV2 *old,
                       const struct cudaMemsetParamsV2 *fresh) {
  if (old->height == 1 && fresh->height == 1) return true;
  return old->height == fresh->height && old->width == fresh->width && old->pitch == fresh->pitch &&
         old->elementSize == fresh->elementSize;
}

static Verdict compare_bodies(const Work *old, const Work *fresh, const Node *node) {
  if (old->body_count != fresh->body_count ||
      old->parameters.conditional.type != fresh->parameters.conditional.type)
    return verdict_on(cudaGraphExecUpdateErrorParametersChanged, node);
  Verdict verdict = verdict_on(cudaGraphExecUpdateSuccess, NULL);
  for (unsigned i = 0; i < old->body_count && !verdict.result; i++)
    verdict = compare_graphs(old->bodies[i], fresh->bodies[i]);
  return verdict;
}

static Verdict compare_work(const Work *old, const Work *fresh, const Node *node) {
  enum cudaGraphNodeType type = old->parameters.type;
  if (type != fresh->parameters.type)
    return verdict_on(cudaGraphExecUpdateErrorNodeTypeChanged, node);
  if (old->child && fresh->child) return compare_graphs(old->child, fresh->child);
  if (old->condition) return compare_bodies(old, fresh, node);
  if (old->device != fresh->device)
    return verdict_on(cudaGraphExecUpdateErrorUnsupportedFunctionChange, node);
  if (old->reads_device != fresh->reads_device || old->writes_device != fresh->writes_device ||
      (type == cudaGraphNodeTypeMemset &&
       !keeps_rows(&old->parameters.memset, &fresh->parameters.memset)))
    return verdict_on(cudaGraphExecUpdateErrorParametersChanged, node);
  return verdict_on(cudaGraphExecUpdateSuccess, NULL);
}

static Verdict compare_edges(const Node *old, const Node *fresh) {
  Verdict changed = verdict_on(cudaGraphExecUpdateErrorTopologyChanged, fresh);
  if (old->dependencies.count != fresh->dependencies.count) return changed;
  for (size_t i = 0; i < old->dependencies.count; i++) {
    changed.errorFromNode = (cudaGraphNode_t)fresh->dependencies.nodes[i];
    if (old->dependencies.nodes[i]->index != fresh->dependencies.nodes[i]->index) return changed;
  }
  return verdict_on(cudaGraphExecUpdateSuccess, NULL);
}

// Nodes are paired in the order in which they were added.
static Verdict compare_graphs(const Graph *old, const Graph *fresh) {
  if (old->nodes.count != fresh->nodes.count)
    return verdict_on(cudaGraphExecUpdateErrorTopologyChanged, NULL);
  Verdict verdict = verdict_on(cudaGraphExecUpdateSuccess, NULL);
  for (size_t i = 0; i < old->nodes.count && !verdict.result; i++) {
    const Node *before = old->nodes.nodes[i], *after = fresh->nodes.nodes[i];
    verdict = compare_edges(before, after);
    if (!verdict.result) verdict = compare_work(&before->work, &after->work, after);
  }
  return verdict;
}

static cudaError_t adopt_graph(Graph *old, const Graph *fresh);

static cudaError_t adopt_work(Node *node, const Work *work) {
  if (work->child) return adopt_graph(node->work.child, work->child);
  if (work->condition) {
    condition_retain(work->condition);
    condition_release(node->work.condition);
    node->work.condition = work->condition;
    for (unsigned i = 0; i < work->body_count; i++)
      TRY(adopt_graph(node->work.bodies[i], work->bodies[i]));
    return cudaSuccess;
  }
  Work copy;
  TRY(work_copy(work, &copy));
  node_set_work(node, &copy);
  return cudaSuccess;
}

static cudaError_t adopt_graph(Graph *old, const Graph *fresh) {
  // A failure leaves nodes of both graphs, and so must leave the objects of both.
  Graph replacement = {0};
  cudaError_t error = holdings_copy(fresh, &replacement);
  if (!error) error = holdings_copy(fresh, old);
  for (size_t i = 0; i < old->nodes.count && !error; i++)
    error = adopt_work(old->nodes.nodes[i], &fresh->nodes.nodes[i]->work);
  holdings_release(error ? &replacement : old);
  if (!error) old->holdings = replacement.holdings;
  return error;
}

// A failure is an ordinary answer, after which programs instantiate afresh, so it gets no message.
cudaError_t emu_cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph, Verdict *info) {
  Executable *executable;
  Graph *found;
  TRY(ANSWER(info, verdict_on(cudaGraphExecUpdateError, NULL)));
  TRY(executable_find(exec, &executable));
  TRY(graph_find(graph, &found));
  *info = compare_graphs(executable->graph, found);
  return info->result ? cudaErrorGraphExecUpdateFailure : adopt_graph(executable->graph, found);
}

static cudaError_t find_instance(cudaGraphExec_t exec, cudaGraphNode_t node, Node **instance) {
  Executable *executable;
  Node *original;
  TRY(executable_find(exec, &executable));
  TRY(node_find(node, &original));
  if ((*instance = graph_find_clone(executable->graph, original))) return cudaSuccess;
  return refuse(cudaErrorInvalidValue, "the node was not in the graph that was instantiated");
}

cudaError_t executable_set(cudaGraphExec_t exec, cudaGraphNode_t node,
                           const NodeParameters *parameters) {
  Node *instance;
  Work work;
  TRY(find_instance(exec, node, &instance));
  TRY(work_create(parameters, &instance->work, &work));
  cudaError_t refusal = work.child ? cudaErrorGraphExecUpdateFailure : cudaErrorInvalidValue;
  cudaError_t error =
      compare_work(&instance->work, &work, NULL).result
          ? refuse(refusal,
                   "once instantiated, a kernel keeps its device, a copy its kinds of memory, a 2D "
                   "memset its size and a child graph its shape")
          : adopt_work(instance, &work);
  work_release(&work);
  return error;
}

static cudaError_t find_switchable(cudaGraphExec_t exec, cudaGraphNode_t node, Node **instance) {
  TRY(find_instance(exec, node, instance));
  if (node_type(*instance) <= cudaGraphNodeTypeMemset) return cudaSuccess;
  return refuse(cudaErrorInvalidValue, "only kernel, memcpy and memset nodes can be disabled");
}

cudaError_t emu_cudaGraphNodeSetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node,
                                        unsigned enabled) {
  Node *instance;
  TRY(find_switchable(exec, node, &instance));
  instance->disabled = !enabled;
  return cudaSuccess;
}

cudaError_t emu_cudaGraphNodeGetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node,
                                        unsigned *enabled) {
  Node *instance;
  TRY(find_switchable(exec, node, &instance));
  return ANSWER(enabled, !instance->disabled);
}

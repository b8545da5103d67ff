// Making, cloning and destroying graphs, and editing and listing their edges.
#include "backend-emu/api/graph/graph.h"

#include <string.h>

#include "backend-emu/api/report.h"

static const HandleType graph_handles = {.noun = "graph"}, node_handles = {.noun = "node"};
static const cudaGraphEdgeData plain_edge;
static uint64_t last_id;

cudaError_t links_add(Links *links, Node *node, const cudaGraphEdgeData *data) {
  if (links->count == links->capacity) {
    size_t capacity = 2 * links->capacity + 1;
    Node **nodes = realloc(links->nodes, capacity * sizeof(Node *));
    if (!nodes) return cudaErrorMemoryAllocation;
    links->nodes = nodes;
    cudaGraphEdgeData *grown = realloc(links->data, capacity * sizeof *grown);
    if (!grown) return cudaErrorMemoryAllocation;
    links->data = grown;
    links->capacity = capacity;
  }
  links->nodes[links->count] = node;
  links->data[links->count++] = data ? *data : plain_edge;
  return cudaSuccess;
}

static size_t position_in(const Links *links, const Node *node) {
  size_t at = 0;
  while (at < links->count && links->nodes[at] != node) at++;
  return at;
}

bool links_have(const Links *links, const Node *node) {
  return position_in(links, node) < links->count;
}

static void links_remove(Links *links, const Node *node) {
  size_t at = position_in(links, node);
  if (at == links->count) return;
  size_t after = --links->count - at;
  memmove(links->nodes + at, links->nodes + at + 1, after * sizeof(Node *));
  memmove(links->data + at, links->data + at + 1, after * sizeof *links->data);
}

void links_free(Links *links) {
  free(links->nodes);
  free(links->data);
  *links = (Links){0};
}

cudaError_t graph_find(cudaGraph_t handle, Graph **graph) {
  return handle_require_value(&graph_handles, handle, (void **)graph);
}

cudaError_t node_find(cudaGraphNode_t handle, Node **node) {
  return handle_require_value(&node_handles, handle, (void **)node);
}

cudaError_t node_find_of_type(cudaGraphNode_t handle, enum cudaGraphNodeType type, Node **node) {
  TRY(node_find(handle, node));
  if (node_type(*node) == type) return cudaSuccess;
  return refuse(cudaErrorInvalidValue, "the node's type is %s, not %s",
                node_type_name(node_type(*node)), node_type_name(type));
}

static cudaError_t find_member(const Graph *graph, cudaGraphNode_t handle, Node **node) {
  TRY(node_find(handle, node));
  if ((*node)->graph == graph) return cudaSuccess;
  return refuse(cudaErrorInvalidValue, "a node belongs to another graph");
}

cudaError_t links_read(Links *links, const Graph *graph, const cudaGraphNode_t *nodes,
                       const cudaGraphEdgeData *data, size_t count) {
  if (count && !nodes) return refuse(cudaErrorInvalidValue, "the list of %zu nodes is null", count);
  for (size_t i = 0; i < count; i++) {
    Node *node;
    TRY(find_member(graph, nodes[i], &node));
    if (links_have(links, node)) return refuse(cudaErrorInvalidValue, "a node is listed twice");
    TRY(links_add(links, node, data ? &data[i] : NULL));
  }
  return cudaSuccess;
}

static bool is_plain(const cudaGraphEdgeData *data) {
  return !data || memcmp(data, &plain_edge, sizeof *data) == 0;
}

cudaError_t links_check_lossless(const Links *links, const void *place_for_data) {
  for (size_t i = 0; !place_for_data && i < links->count; i++)
    if (!is_plain(&links->data[i]))
      return refuse(cudaErrorLossyQuery, "an edge has data, and no place was given for it");
  return cudaSuccess;
}

// Other kinds of edge only let a kernel start early, so they are run as plain ones.
static cudaError_t join(Node *from, Node *to, const cudaGraphEdgeData *data) {
  if (!is_plain(data) &&
      (node_type(from) != cudaGraphNodeTypeKernel || data->to_port ||
       data->from_port > cudaGraphKernelNodePortLaunchCompletion ||
       data->type > (node_type(to) == cudaGraphNodeTypeKernel ? cudaGraphDependencyTypeProgrammatic
                                                              : cudaGraphDependencyTypeDefault)))
    return refuse(cudaErrorInvalidValue, "these nodes cannot have an edge of that port or type");
  TRY(links_add(&to->dependencies, from, data));
  cudaError_t error = links_add(&from->dependents, to, data);
  if (error) to->dependencies.count--;
  return error;
}

static void separate(Node *from, Node *to) {
  links_remove(&to->dependencies, from);
  links_remove(&from->dependents, to);
}

Graph *graph_create(void) {
  Graph *graph = calloc(1, sizeof *graph);
  if (!graph) return NULL;
  graph->id = ++last_id;
  handle_add(&graph->handle, &graph_handles, graph, graph, NULL);
  return graph;
}

static void free_node(Node *node) {
  handle_remove(&node->handle);
  work_release(&node->work);
  links_free(&node->dependencies);
  links_free(&node->dependents);
  free(node->arguments);
  free(node);
}

void graph_destroy(Graph *graph) {
  for (size_t i = 0; i < graph->nodes.count; i++) free_node(graph->nodes.nodes[i]);
  holdings_release(graph);
  conditions_release(graph);
  task_release(graph->last_launch);
  links_free(&graph->nodes);
  links_free(&graph->order);
  handle_remove(&graph->handle);
  free(graph);
}

static void remove_node(Node *node) {
  Links *all = &node->graph->nodes;
  while (node->dependencies.count) separate(node->dependencies.nodes[0], node);
  while (node->dependents.count) separate(node, node->dependents.nodes[0]);
  links_remove(all, node);
  for (size_t i = node->index; i < all->count; i++) all->nodes[i]->index = i;
  free_node(node);
}

void node_set_work(Node *node, Work *work) {
  work_release(&node->work);
  node->work = *work;
  free(node->arguments);
  node->arguments = NULL;
  FOR_EACH_INNER_GRAPH (inner, work) (*inner)->parent = node;
  if (work->condition) node->graph->has_conditional_nodes = true;
  if (work->memory || (work->child && work->child->has_memory_nodes))
    node->graph->has_memory_nodes = true;
}

cudaError_t graph_add(Graph *graph, const Links *dependencies, Work *work, Node **made) {
  Node *node = calloc(1, sizeof *node);
  if (!node || links_add(&graph->nodes, node, NULL)) {
    free(node);
    work_release(work);
    return cudaErrorMemoryAllocation;
  }
  *node = (Node){.graph = graph, .index = graph->nodes.count - 1, .id = ++last_id};
  handle_add(&node->handle, &node_handles, node, node, NULL);
  node_set_work(node, work);
  for (size_t i = 0; i < dependencies->count; i++) {
    cudaError_t error = join(dependencies->nodes[i], node, &dependencies->data[i]);
    if (!error) continue;
    remove_node(node);
    return error;
  }
  if (work->memory) graph_memory_attach(work->memory, node);
  *made = node;
  return cudaSuccess;
}

static cudaError_t copy_contents(const Graph *graph, Graph *clone) {
  for (size_t i = 0; i < graph->nodes.count; i++) {
    Work work;
    Node *copy;
    TRY(work_copy(&graph->nodes.nodes[i]->work, &work));
    TRY(graph_add(clone, &(Links){0}, &work, &copy));
    copy->origin = graph->nodes.nodes[i]->id;
  }
  Node **copies = clone->nodes.nodes;
  for (size_t i = 0; i < clone->nodes.count; i++) {
    const Links *before = &graph->nodes.nodes[i]->dependencies;
    for (size_t j = 0; j < before->count; j++)
      TRY(join(copies[before->nodes[j]->index], copies[i], &before->data[j]));
  }
  return holdings_copy(graph, clone);
}

cudaError_t graph_clone(const Graph *graph, Graph **made) {
  Graph *clone = graph_create();
  if (!clone) return cudaErrorMemoryAllocation;
  clone->origin = graph->id;
  cudaError_t error = copy_contents(graph, clone);
  if (error)
    graph_destroy(clone);
  else
    *made = clone;
  return error;
}

Node *graph_find_clone(const Graph *graph, const Node *original) {
  // It is nearly always in the same place, so the search starts there.
  for (size_t i = 0; i < graph->nodes.count; i++) {
    Node *node = graph->nodes.nodes[(original->index + i) % graph->nodes.count];
    if (node->origin == original->id) return node;
    FOR_EACH_INNER_GRAPH (inner, &node->work) {
      Node *found = graph_find_clone(*inner, original);
      if (found) return found;
    }
  }
  return NULL;
}

cudaError_t graph_check_complete(const Graph *graph) {
  if (!capture_writes(graph)) return cudaSuccess;
  return refuse(cudaErrorIllegalState, "the graph is still being captured");
}

static cudaError_t check_no_memory(const Graph *graph) {
  if (!graph->has_memory_nodes) return cudaSuccess;
  return refuse(cudaErrorNotSupported, "the graph has nodes that allocate or free memory");
}

cudaError_t emu_cudaGraphCreate(cudaGraph_t *graph, unsigned flags) {
  if (!graph || flags) return cudaErrorInvalidValue;
  return (*graph = (cudaGraph_t)graph_create()) ? cudaSuccess : cudaErrorMemoryAllocation;
}

cudaError_t emu_cudaGraphDestroy(cudaGraph_t graph) {
  Graph *found;
  TRY(graph_find(graph, &found));
  TRY(graph_check_complete(found));
  if (found->parent) return refuse(cudaErrorInvalidValue, "the graph belongs to a node");
  graph_destroy(found);
  return cudaSuccess;
}

cudaError_t emu_cudaGraphClone(cudaGraph_t *clone, cudaGraph_t graph) {
  Graph *found, *made;
  TRY(graph_find(graph, &found));
  TRY(check_no_memory(found));
  if (found->has_conditional_nodes)
    return refuse(cudaErrorNotSupported, "the graph has conditional nodes");
  if (!clone) return cudaErrorInvalidValue;
  TRY(graph_clone(found, &made));
  *clone = (cudaGraph_t)made;
  return cudaSuccess;
}

cudaError_t emu_cudaGraphNodeFindInClone(cudaGraphNode_t *copy, cudaGraphNode_t node,
                                         cudaGraph_t clone) {
  Graph *graph;
  Node *found;
  TRY(graph_find(clone, &graph));
  TRY(node_find(node, &found));
  if ((found = graph_find_clone(graph, found))) return ANSWER(copy, (cudaGraphNode_t)found);
  return refuse(cudaErrorInvalidValue, "the graph has no clone of the node");
}

cudaError_t emu_cudaGraphDestroyNode(cudaGraphNode_t node) {
  Node *found;
  TRY(node_find(node, &found));
  TRY(graph_check_complete(found->graph));
  TRY(check_no_memory(found->graph));
  remove_node(found);
  return cudaSuccess;
}

cudaError_t emu_cudaGraphNodeGetType(cudaGraphNode_t node, enum cudaGraphNodeType *type) {
  Node *found;
  TRY(node_find(node, &found));
  return ANSWER(type, node_type(found));
}

// Fills the program's array, whose spare places become null. Without one, it only counts.
static cudaError_t give(const Links *links, cudaGraphNode_t *nodes, cudaGraphEdgeData *data,
                        size_t *count) {
  if (!count || (data && !nodes)) return cudaErrorInvalidValue;
  if (nodes) TRY(links_check_lossless(links, data));
  for (size_t i = 0; nodes && i < *count; i++) {
    nodes[i] = i < links->count ? (cudaGraphNode_t)links->nodes[i] : NULL;
    if (data) data[i] = i < links->count ? links->data[i] : plain_edge;
  }
  *count = nodes ? smaller_size(*count, links->count) : links->count;
  return cudaSuccess;
}

cudaError_t emu_cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count) {
  Graph *found;
  TRY(graph_find(graph, &found));
  return give(&found->nodes, nodes, NULL, count);
}

cudaError_t emu_cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count) {
  Graph *found;
  TRY(graph_find(graph, &found));
  Links roots = {0};
  cudaError_t error = cudaSuccess;
  for (size_t i = 0; i < found->nodes.count && !error; i++)
    if (!found->nodes.nodes[i]->dependencies.count)
      error = links_add(&roots, found->nodes.nodes[i], NULL);
  if (!error) error = give(&roots, nodes, NULL, count);
  links_free(&roots);
  return error;
}

static cudaError_t list_edges(const Graph *graph, Links *starts, Links *ends) {
  for (size_t i = 0; i < graph->nodes.count; i++) {
    Node *node = graph->nodes.nodes[i];
    for (size_t j = 0; j < node->dependencies.count; j++) {
      TRY(links_add(starts, node->dependencies.nodes[j], &node->dependencies.data[j]));
      TRY(links_add(ends, node, NULL));
    }
  }
  return cudaSuccess;
}

cudaError_t emu_cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to,
                                  cudaGraphEdgeData *edgeData, size_t *count) {
  Graph *found;
  TRY(graph_find(graph, &found));
  if (!count || !from != !to) return cudaErrorInvalidValue;
  Links starts = {0}, ends = {0};
  size_t capacity = from ? *count : 0;
  cudaError_t error = list_edges(found, &starts, &ends);
  if (!error) error = give(&starts, from, edgeData, count);
  if (!error) error = give(&ends, to, NULL, &capacity);
  links_free(&starts);
  links_free(&ends);
  return error;
}

cudaError_t emu_cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                             cudaGraphEdgeData *edgeData, size_t *count) {
  Node *found;
  TRY(node_find(node, &found));
  return give(&found->dependencies, nodes, edgeData, count);
}

cudaError_t emu_cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                               cudaGraphEdgeData *edgeData, size_t *count) {
  Node *found;
  TRY(node_find(node, &found));
  return give(&found->dependents, nodes, edgeData, count);
}

static cudaError_t add_edge(const Graph *graph, cudaGraphNode_t from, cudaGraphNode_t to,
                            const cudaGraphEdgeData *data) {
  Node *start, *end;
  TRY(find_member(graph, from, &start));
  TRY(find_member(graph, to, &end));
  if (start == end) return refuse(cudaErrorInvalidValue, "a node cannot depend on itself");
  if (links_have(&end->dependencies, start))
    return refuse(cudaErrorInvalidValue, "the graph has that edge already");
  return join(start, end, data);
}

cudaError_t emu_cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                         const cudaGraphNode_t *to,
                                         const cudaGraphEdgeData *edgeData, size_t count) {
  Graph *found;
  TRY(graph_find(graph, &found));
  if (count && (!from || !to)) return cudaErrorInvalidValue;
  for (size_t i = 0; i < count; i++) {
    cudaError_t error = add_edge(found, from[i], to[i], edgeData ? &edgeData[i] : NULL);
    if (!error) continue;
    while (i--) separate((Node *)from[i], (Node *)to[i]);
    return error;
  }
  return cudaSuccess;
}

cudaError_t emu_cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                            const cudaGraphNode_t *to,
                                            const cudaGraphEdgeData *edgeData, size_t count) {
  Graph *found;
  TRY(graph_find(graph, &found));
  TRY(check_no_memory(found));
  if (count && (!from || !to)) return cudaErrorInvalidValue;
  for (size_t i = 0; i < count; i++) {
    Node *start, *end;
    TRY(find_member(found, from[i], &start));
    TRY(find_member(found, to[i], &end));
    size_t at = position_in(&end->dependencies, start);
    if (at == end->dependencies.count ||
        memcmp(&end->dependencies.data[at], edgeData ? &edgeData[i] : &plain_edge,
               sizeof plain_edge) != 0)
      return refuse(cudaErrorInvalidValue, "the graph has no such edge");
  }
  for (size_t i = 0; i < count; i++) separate((Node *)from[i], (Node *)to[i]);
  return cudaSuccess;
}

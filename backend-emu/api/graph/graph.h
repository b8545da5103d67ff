// Graphs: nodes that hold work, and the edges between them. An executable graph is a private clone.
//
// Graphs belong to no device and survive a reset, so what their work refers to is checked again at
// each launch.
#ifndef CUEMU_API_GRAPH_H
#define CUEMU_API_GRAPH_H

#include "backend-emu/api/queue.h"

typedef struct Graph Graph;
typedef struct Node Node;
typedef struct GraphMemory GraphMemory;
typedef struct Condition Condition;
typedef struct cudaGraphNodeParams NodeParameters;

// A list of nodes, each with the data of the edge that leads there. Zeroed, it is empty.
typedef struct {
  Node **nodes;
  cudaGraphEdgeData *data;
  size_t count, capacity;
} Links;

enum { KERNEL_ATTRIBUTE_COUNT = 7 };

// What a node does. It owns a reference to all that it points to, but for events.
typedef struct {
  NodeParameters parameters; // a kernel's arguments are only in the operation
  Operation *operation;      // of a kernel, a copy, a fill or a host function
  Device *device;            // null if any will do
  Graph *child;
  Condition *condition;
  Graph **bodies; // of a conditional node
  unsigned body_count;
  GraphMemory *memory;
  bool reads_device, writes_device; // of a copy
  cudaLaunchAttributeValue attributes[KERNEL_ATTRIBUTE_COUNT];
} Work;

// `inner` points at a child graph, or at each body of a conditional node.
#define FOR_EACH_INNER_GRAPH(inner, work)                                                          \
  for (Graph *const *inner = (work)->bodies ? (work)->bodies : &(work)->child;                     \
       (work)->bodies ? inner < (work)->bodies + (work)->body_count                                \
                      : inner == &(work)->child && *inner;                                         \
       inner++)

struct Node {
  Handle handle;
  Graph *graph;
  size_t index;        // in the graph's list
  uint64_t id, origin; // the origin is the id of the node that it was cloned from
  Links dependencies, dependents;
  Work work;
  void **arguments; // what the program was last told of a kernel's
  bool disabled;
};

struct Graph {
  Handle handle;
  uint64_t id, origin;
  Links nodes;
  Node *parent;
  bool has_memory_nodes, has_conditional_nodes;
  Condition *conditions;
  struct Holding *holdings;
  // These two are for executable graphs.
  Links order; // each node after its dependencies
  Task *last_launch;
};

static inline enum cudaGraphNodeType node_type(const Node *node) {
  return node->work.parameters.type;
}

// graph.c
// The data may be null. A failure leaves the list as it was.
cudaError_t links_add(Links *links, Node *node, const cudaGraphEdgeData *data);
bool links_have(const Links *links, const Node *node);
void links_free(Links *links);
// Checks the program's list of a graph's nodes, and adds it. `data` may be null.
cudaError_t links_read(Links *links, const Graph *graph, const cudaGraphNode_t *nodes,
                       const cudaGraphEdgeData *data, size_t count);
// Refuses to leave out edge data that says something.
cudaError_t links_check_lossless(const Links *links, const void *place_for_data);

// Null when out of memory.
Graph *graph_create(void);
cudaError_t graph_clone(const Graph *graph, Graph **made);
void graph_destroy(Graph *graph);
cudaError_t graph_find(cudaGraph_t handle, Graph **graph);
// Refuses a graph that a capture is still writing.
cudaError_t graph_check_complete(const Graph *graph);
// Takes over the work, even if it fails.
cudaError_t graph_add(Graph *graph, const Links *dependencies, Work *work, Node **made);
// The clone of a node in a graph or its children, or null.
Node *graph_find_clone(const Graph *graph, const Node *original);
cudaError_t node_find(cudaGraphNode_t handle, Node **node);
cudaError_t node_find_of_type(cudaGraphNode_t handle, enum cudaGraphNodeType type, Node **node);
// Takes over the work.
void node_set_work(Node *node, Work *work);

// work.c
// Checks the program's parameters, explaining a refusal. `replaced` is null for a new node.
cudaError_t work_create(const NodeParameters *parameters, const Work *replaced, Work *work);
// Takes over the reference to the operation, whose type must have as_node.
void work_of_operation(Operation *operation, Device *device, Work *work);
// Makes the bodies of a conditional node: clones of the originals, or empty ones for null.
cudaError_t work_add_bodies(Work *work, unsigned count, Graph *const *originals);
cudaError_t work_copy(const Work *original, Work *copy);
void work_release(Work *work);
// Whether the kernel or the event is still there.
cudaError_t work_check(const Work *work);
const ExecLaunch *work_launch(const Work *work);
const char *node_type_name(enum cudaGraphNodeType type);

// capture.c
// Whether a capture is adding to the graph, or to one within it.
bool capture_writes(const Graph *graph);

// executable.c
typedef struct {
  Handle handle;
  Graph *graph;
  unsigned long long flags;
  unsigned references; // the program's, and those of launches that are still being queued
} Executable;

cudaError_t executable_find(cudaGraphExec_t handle, Executable **executable);
void executable_release(Executable *executable);
// update.c
cudaError_t executable_set(cudaGraphExec_t exec, cudaGraphNode_t node,
                           const NodeParameters *parameters);

// allocation.c
cudaError_t graph_memory_create(struct cudaMemAllocNodeParamsV2 *parameters, GraphMemory **made);
// Finds what a free node is to free, and gives a reference.
cudaError_t graph_memory_claim(void *pointer, GraphMemory **found);
// Notes that a node of the graph allocates the memory, or frees it.
void graph_memory_attach(GraphMemory *memory, const Node *node);
void graph_memory_retain(GraphMemory *memory);
void graph_memory_release(GraphMemory *memory);
// Whether a memory node can be launched now, and its part in a launch.
cudaError_t graph_memory_check(const Node *node, bool frees_on_launch);
cudaError_t graph_memory_launch(const Node *node, Stream *stream);

// condition.c
cudaError_t conditional_create(Work *work);
// The body that is to run now, or null.
Graph *conditional_choice(const Work *work);
cudaError_t conditionals_check_bodies(const Graph *graph, bool is_in_body);
void condition_retain(Condition *condition);
void condition_release(Condition *condition);
cudaError_t conditions_check_used(const Graph *graph);
// Gives their defaults to those that take one at each launch.
void conditions_reset(const Graph *graph);
void conditions_release(Graph *graph);

// user_object.c
cudaError_t holdings_copy(const Graph *from, Graph *to);
// The objects outlive the graph's last launch.
void holdings_release(Graph *graph);

// schedule.c
// A stream that the program never sees, to be given to stream_abandon. Null when out of memory.
Stream *lane_create(Device *device);

#endif

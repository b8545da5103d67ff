// Conditional nodes: the values that kernels set, and the rules for the graphs that these choose.
#include "backend-emu/api/graph/graph.h"
#include "backend-emu/api/graph/hooks.h"
#include "backend-emu/api/report.h"

struct Condition {
  Handle handle;
  _Atomic unsigned value;
  unsigned default_value, references;
  bool resets, has_node;
  Condition *next; // of the graph for which it was made
  Condition *next_settable;
};

static const HandleType condition_type = {.noun = "conditional handle"};

// Kernels cannot take the layer's lock: its holder may be waiting to report to the tool that is
// watching them. So they find conditions here, and not among the handles.
static Condition *settable[251];
static pthread_mutex_t settable_lock = PTHREAD_MUTEX_INITIALIZER;

// The place of a condition, or else the end of its list.
static Condition **link_to(uintptr_t handle) {
  Condition **link = &settable[handle % COUNT_OF(settable)];
  while (*link && (uintptr_t)*link != handle) link = &(*link)->next_settable;
  return link;
}

static void relink(const Condition *condition, Condition *replacement) {
  pthread_mutex_lock(&settable_lock);
  *link_to((uintptr_t)condition) = replacement;
  pthread_mutex_unlock(&settable_lock);
}

void condition_retain(Condition *condition) { condition->references++; }

void condition_release(Condition *condition) {
  if (--condition->references) return;
  handle_remove(&condition->handle);
  relink(condition, condition->next_settable);
  free(condition);
}

void conditions_release(Graph *graph) {
  for (Condition *condition; (condition = graph->conditions); condition_release(condition))
    graph->conditions = condition->next;
}

cudaError_t emu_cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle *handle,
                                                 cudaGraph_t graph, unsigned value,
                                                 unsigned flags) {
  Graph *found;
  TRY(graph_find(graph, &found));
  if (!handle || flags & ~cudaGraphCondAssignDefault) return cudaErrorInvalidValue;
  Condition *made = malloc(sizeof *made);
  if (!made) return cudaErrorMemoryAllocation;
  *made = (Condition){
      .default_value = value, .references = 1, .resets = flags, .next = found->conditions};
  handle_add(&made->handle, &condition_type, made, made, NULL);
  relink(made, made);
  found->conditions = made;
  *handle = (uintptr_t)made;
  return cudaSuccess;
}

bool condition_set(uint64_t handle, unsigned value) {
  pthread_mutex_lock(&settable_lock);
  Condition *condition = *link_to(handle);
  if (condition) condition->value = value;
  pthread_mutex_unlock(&settable_lock);
  return condition;
}

static cudaError_t check_size(const struct cudaConditionalNodeParams *given) {
  static const unsigned most_bodies[] = {[cudaGraphCondTypeIf] = 2,
                                         [cudaGraphCondTypeWhile] = 1,
                                         [cudaGraphCondTypeSwitch] = UINT_MAX};
  if ((unsigned)given->type >= COUNT_OF(most_bodies))
    return refuse(cudaErrorInvalidValue, "%d is no type of conditional node", (int)given->type);
  if (given->size && given->size <= most_bodies[given->type]) return cudaSuccess;
  return refuse(cudaErrorInvalidValue, "this type of conditional node cannot have %u bodies",
                given->size);
}

cudaError_t conditional_create(Work *work) {
  struct cudaConditionalNodeParams *given = &work->parameters.conditional;
  Condition *condition;
  TRY(handle_require_value(&condition_type, (void *)(uintptr_t)given->handle, (void **)&condition));
  TRY(check_size(given));
  if (condition->has_node)
    return refuse(cudaErrorInvalidValue, "the handle belongs to another conditional node");
  TRY(work_add_bodies(work, given->size, NULL));
  condition_retain(work->condition = condition);
  condition->has_node = true;
  return cudaSuccess;
}

Graph *conditional_choice(const Work *work) {
  unsigned choice = work->condition->value;
  if (work->parameters.conditional.type != cudaGraphCondTypeSwitch) choice = !choice;
  return choice < work->body_count ? work->bodies[choice] : NULL;
}

void conditions_reset(const Graph *graph) {
  for (size_t i = 0; i < graph->nodes.count; i++) {
    const Work *work = &graph->nodes.nodes[i]->work;
    if (work->condition && work->condition->resets)
      work->condition->value = work->condition->default_value;
    FOR_EACH_INNER_GRAPH (inner, work) conditions_reset(*inner);
  }
}

cudaError_t conditions_check_used(const Graph *graph) {
  for (const Condition *condition = graph->conditions; condition; condition = condition->next)
    if (!condition->has_node)
      return refuse(cudaErrorInvalidValue, "a conditional handle has no conditional node");
  for (size_t i = 0; i < graph->nodes.count; i++)
    FOR_EACH_INNER_GRAPH (inner, &graph->nodes.nodes[i]->work) TRY(conditions_check_used(*inner));
  return cudaSuccess;
}

cudaError_t conditionals_check_bodies(const Graph *graph, bool is_in_body) {
  for (size_t i = 0; i < graph->nodes.count; i++) {
    const Work *work = &graph->nodes.nodes[i]->work;
    enum cudaGraphNodeType type = work->parameters.type;
    if (is_in_body && type > cudaGraphNodeTypeMemset && type != cudaGraphNodeTypeEmpty &&
        !work->child && !work->condition)
      return refuse(cudaErrorInvalidValue, "the body of a conditional node can have no %s node",
                    node_type_name(type));
    FOR_EACH_INNER_GRAPH (inner, work)
      TRY(conditionals_check_bodies(*inner, is_in_body || work->condition));
  }
  return cudaSuccess;
}

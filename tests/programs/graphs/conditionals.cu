// Conditional nodes choose and repeat their bodies, by values that kernels set.
// flags: -rdc=true
#include "common.h"

__global__ void set_from(cudaGraphConditionalHandle handle, int *value, int change) {
  cudaGraphSetConditional(handle, *value += change);
}

static cudaGraphNode_t add_setter(cudaGraph_t graph, std::vector<cudaGraphNode_t> after,
                                  cudaGraphConditionalHandle handle, int *value, int change) {
  void *arguments[] = {&handle, &value, &change};
  cudaKernelNodeParams parameters = {(void *)set_from, dim3(1), dim3(1), 0, arguments, nullptr};
  cudaGraphNode_t node = nullptr;
  MUST(cudaGraphAddKernelNode(&node, graph, after.data(), after.size(), &parameters));
  return node;
}

struct Conditional {
  cudaGraphNodeParams parameters = {cudaGraphNodeTypeConditional};
  cudaGraphNode_t node = nullptr;
  cudaError_t error;
  Conditional(cudaGraph_t graph, std::vector<cudaGraphNode_t> after,
              cudaGraphConditionalHandle handle, cudaGraphConditionalNodeType type, unsigned size) {
    parameters.conditional = {handle, type, size, nullptr};
    error = cudaGraphAddNode(&node, graph, after.data(), nullptr, after.size(), &parameters);
  }
  cudaGraph_t body(unsigned index) const { return parameters.conditional.phGraph_out[index]; }
};

static cudaGraphConditionalHandle new_handle(cudaGraph_t graph, unsigned value = 0,
                                             unsigned flags = 0) {
  cudaGraphConditionalHandle handle = 0;
  MUST(cudaGraphConditionalHandleCreate(&handle, graph, value, flags));
  return handle;
}

static int *trail, *input;

static void show_runs(const char *title, cudaGraphExec_t exec, int first, int last) {
  printf("%s:", title);
  for (int value = first; value <= last; value++) {
    MUST(cudaMemcpy(input, &value, sizeof value, cudaMemcpyHostToDevice));
    MUST(cudaGraphLaunch(exec, 0));
    printf(" %d", take(trail));
  }
  printf("\n");
}

static cudaGraph_t choice(cudaGraphConditionalNodeType type, unsigned size, int first_digit) {
  cudaGraph_t graph = new_graph();
  cudaGraphConditionalHandle handle = new_handle(graph);
  Conditional chooser(graph, {add_setter(graph, {}, handle, input, 0)}, handle, type, size);
  for (unsigned i = 0; i < size; i++) add_digit(chooser.body(i), {}, trail, first_digit + (int)i);
  add_digit(graph, {chooser.node}, trail, 9);
  return graph;
}

// A do-while loop around an `if`, whose graph is gone before it runs.
static void loop() {
  cudaGraph_t graph = new_graph();
  cudaGraphConditionalHandle again = new_handle(graph, 1, cudaGraphCondAssignDefault);
  cudaGraph_t body = Conditional(graph, {}, again, cudaGraphCondTypeWhile, 1).body(0);
  cudaGraphConditionalHandle more = new_handle(body);
  cudaGraphNode_t counted = add_setter(body, {add_digit(body, {}, trail, 1)}, again, input, -1);
  Conditional comma(body, {add_setter(body, {counted}, more, input, 0)}, more, cudaGraphCondTypeIf,
                    1);
  add_digit(comma.body(0), {}, trail, 0);
  cudaGraphExec_t exec = instantiate(graph);
  MUST(cudaGraphDestroy(graph));
  show_runs("while", exec, 1, 4);
}

// Strictly a race, but one that a GPU's setter wins.
static void missing_edge() {
  cudaGraph_t graph = new_graph();
  cudaGraphConditionalHandle handle = new_handle(graph);
  add_setter(graph, {}, handle, input, 0);
  add_digit(Conditional(graph, {}, handle, cudaGraphCondTypeIf, 1).body(0), {}, trail, 1);
  show_runs("no edge", instantiate(graph), 0, 1);
}

static void mistakes() {
  cudaGraph_t graph = choice(cudaGraphCondTypeIf, 1, 1), other = new_graph(), clone;
  cudaGraphExec_t exec = instantiate(graph);
  cudaGraphNode_t node;
  SHOW(cudaGraphInstantiate(&exec, graph, 0));
  SHOW(cudaGraphClone(&clone, graph));
  SHOW(cudaGraphAddChildGraphNode(&node, other, nullptr, 0, graph));

  cudaGraphConditionalHandle handle = new_handle(other);
  cudaGraphInstantiateParams outcome = {};
  SHOW(cudaGraphInstantiateWithParams(&exec, other, &outcome));
  printf("result %d\n", outcome.result_out);
  SHOW(Conditional(other, {}, handle, cudaGraphCondTypeIf, 3).error);
  SHOW(Conditional(other, {}, handle, cudaGraphCondTypeSwitch, 0).error);
  Conditional first(other, {}, handle, cudaGraphCondTypeIf, 1);
  SHOW(Conditional(other, {}, handle, cudaGraphCondTypeIf, 1).error);
  SHOW(cudaGraphAddEventRecordNode(&node, first.body(0), nullptr, 0, new_event()));
  SHOW(cudaGraphInstantiate(&exec, other, 0));
}

int main() {
  trail = new_ints(1);
  input = new_ints(1);
  show_runs("if", instantiate(choice(cudaGraphCondTypeIf, 1, 1)), 0, 2);
  show_runs("if else", instantiate(choice(cudaGraphCondTypeIf, 2, 1)), 0, 2);
  cudaGraphExec_t exec = instantiate(choice(cudaGraphCondTypeSwitch, 3, 1));
  show_runs("switch", exec, 0, 3);
  cudaGraphExecUpdateResultInfo info;
  SHOW(cudaGraphExecUpdate(exec, choice(cudaGraphCondTypeSwitch, 3, 5), &info));
  show_runs("updated", exec, 0, 3);
  loop();
  missing_edge();
  mistakes();
  return 0;
}

// Changing an executable graph, node by node and all at once.
#include "common.h"

__global__ void negate(int *value, int) { *value = -*value; }

static int *v;

static void show_run(const char *title, cudaGraphExec_t exec) {
  MUST(cudaGraphLaunch(exec, 0));
  printf("%s: %d\n", title, take(v));
}

static cudaGraph_t chain(std::vector<int> digits) {
  cudaGraph_t graph = new_graph();
  std::vector<cudaGraphNode_t> after;
  for (int last : digits) after = {add_digit(graph, after, v, last)};
  return graph;
}

static void update(const char *title, cudaGraphExec_t exec, cudaGraph_t graph) {
  cudaGraphExecUpdateResultInfo info = {};
  cudaError_t error = cudaGraphExecUpdate(exec, graph, &info);
  printf("%s, result %d, node named %d; ", cudaGetErrorName(error), info.result, !!info.errorNode);
  show_run(title, exec);
}

static void set_to(void *target) { *(int *)target = 1; }

int main() {
  v = new_ints(4);
  cudaGraph_t graph = chain({1, 2, 3});
  std::vector<cudaGraphNode_t> n = nodes_of(graph);
  cudaGraphExec_t exec = instantiate(graph);
  Digit eight(v, 8);
  MUST(cudaGraphLaunch(exec, 0));
  MUST(cudaGraphExecKernelNodeSetParams(exec, n[1], &eight));
  show_run("a launch under way keeps its parameters", exec);

  unsigned enabled = 5;
  MUST(cudaGraphNodeSetEnabled(exec, n[1], 0));
  show_run("disabled", exec);
  update("still disabled", exec, chain({4, 5, 6}));
  MUST(cudaGraphNodeGetEnabled(exec, n[1], &enabled));
  printf("enabled %u\n", enabled);
  MUST(cudaGraphNodeSetEnabled(exec, n[1], 1));
  show_run("enabled", exec);
  SHOW(cudaGraphExecKernelNodeSetParams(exec, add_digit(graph, {}, v, 0), &eight));
  SHOW(cudaGraphExecKernelNodeSetParams(exec, nodes_of(chain({1}))[0], &eight));

  update("longer", exec, chain({1, 1, 1, 1}));
  cudaGraph_t changed = chain({1, 1});
  cudaGraphNode_t node = nodes_of(changed).back();
  MUST(cudaGraphAddEmptyNode(&node, changed, &node, 1));
  update("another type", exec, changed);
  changed = chain({1, 1});
  add_digit(changed, {nodes_of(changed)[0]}, v, 1);
  update("other edges", exec, changed);
  changed = chain({7, 7, 7});
  eight.func = (void *)negate;
  MUST(cudaGraphKernelNodeSetParams(nodes_of(changed)[2], &eight));
  update("another kernel", exec, changed);

  graph = new_graph();
  int source[2] = {11, 22}, flags[2] = {};
  cudaGraphNode_t fill, copy, child, host;
  cudaMemsetParams set = {v + 1, 0, 3, 4, 1, 1};
  cudaHostNodeParams call = {set_to, &flags[0]};
  MUST(cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &set));
  MUST(cudaGraphAddMemcpyNode1D(&copy, graph, &fill, 1, v, source, 4, cudaMemcpyHostToDevice));
  MUST(cudaGraphAddChildGraphNode(&child, graph, &copy, 1, chain({1, 2})));
  MUST(cudaGraphAddHostNode(&host, graph, &child, 1, &call));
  exec = instantiate(graph);
  set.value = 4;
  call.userData = &flags[1];
  MUST(cudaGraphExecMemsetNodeSetParams(exec, fill, &set));
  MUST(cudaGraphExecMemcpyNodeSetParams1D(exec, copy, v, source + 1, 4, cudaMemcpyHostToDevice));
  MUST(cudaGraphExecChildGraphNodeSetParams(exec, child, chain({5, 6})));
  MUST(cudaGraphExecHostNodeSetParams(exec, host, &call));
  show_run("all changed", exec);
  printf("filled %d, flags %d %d\n", take(v + 1), flags[0], flags[1]);
  SHOW(cudaGraphExecChildGraphNodeSetParams(exec, child, chain({5})));
  SHOW(cudaGraphExecMemsetNodeSetParams(exec, copy, &set));
  SHOW(cudaGraphExecMemcpyNodeSetParams1D(exec, copy, v, v + 1, 4, cudaMemcpyDeviceToDevice));
  SHOW(cudaGraphNodeSetEnabled(exec, host, 0));
  update("as the graph has it", exec, graph);
  MUST(cudaGraphMemcpyNodeSetParams1D(copy, v, v + 1, 4, cudaMemcpyDeviceToDevice));
  update("another kind of memory", exec, graph);
  return 0;
}

// What the graph tests share.
#include <cstdio>
#include <vector>

#define SHOW(call) printf("%s -> %s\n", #call, cudaGetErrorName(call))
#define MUST(call)                                                                                 \
  do {                                                                                             \
    cudaError_t error = (call);                                                                    \
    if (error) printf("line %d: %s\n", __LINE__, cudaGetErrorName(error));                         \
  } while (0)

// Appends a decimal digit, so that a value tells what ran and in which order.
__global__ void digit(int *value, int last) { *value = *value * 10 + last; }

inline int *new_ints(int count) {
  int *values;
  MUST(cudaMalloc(&values, count * sizeof(int)));
  MUST(cudaMemset(values, 0, count * sizeof(int)));
  MUST(cudaDeviceSynchronize());
  return values;
}

// Reads a value and clears it.
inline int take(int *value) {
  int result = -1;
  MUST(cudaDeviceSynchronize());
  MUST(cudaMemcpy(&result, value, sizeof result, cudaMemcpyDeviceToHost));
  MUST(cudaMemset(value, 0, sizeof result));
  MUST(cudaDeviceSynchronize());
  return result;
}

inline cudaStream_t new_stream(unsigned flags = 0) {
  cudaStream_t stream;
  MUST(cudaStreamCreateWithFlags(&stream, flags));
  return stream;
}

inline cudaEvent_t new_event() {
  cudaEvent_t event;
  MUST(cudaEventCreate(&event));
  return event;
}

inline cudaGraph_t new_graph() {
  cudaGraph_t graph;
  MUST(cudaGraphCreate(&graph, 0));
  return graph;
}

inline cudaGraphExec_t instantiate(cudaGraph_t graph, unsigned long long flags = 0) {
  cudaGraphExec_t exec = nullptr;
  MUST(cudaGraphInstantiate(&exec, graph, flags));
  return exec;
}

inline void run_once(cudaGraph_t graph) {
  cudaGraphExec_t exec = instantiate(graph);
  MUST(cudaGraphLaunch(exec, 0));
  MUST(cudaGraphExecDestroy(exec));
  MUST(cudaDeviceSynchronize());
}

struct Digit : cudaKernelNodeParams {
  int *value, last;
  void *arguments[2] = {&value, &last};
  Digit(int *value, int last) : cudaKernelNodeParams(), value(value), last(last) {
    func = (void *)digit;
    gridDim = blockDim = dim3(1);
    kernelParams = arguments;
  }
};

inline cudaGraphNode_t add_digit(cudaGraph_t graph, std::vector<cudaGraphNode_t> after, int *value,
                                 int last) {
  cudaGraphNode_t node = nullptr;
  Digit parameters(value, last);
  MUST(cudaGraphAddKernelNode(&node, graph, after.data(), after.size(), &parameters));
  return node;
}

inline std::vector<cudaGraphNode_t> nodes_of(cudaGraph_t graph) {
  size_t count = 0;
  MUST(cudaGraphGetNodes(graph, nullptr, &count));
  std::vector<cudaGraphNode_t> nodes(count);
  if (count) MUST(cudaGraphGetNodes(graph, nodes.data(), &count));
  return nodes;
}

// Prints each node as its type and the places of those that it depends on.
inline void show_graph(const char *title, cudaGraph_t graph) {
  std::vector<cudaGraphNode_t> nodes = nodes_of(graph);
  printf("%s:", title);
  for (cudaGraphNode_t node : nodes) {
    cudaGraphNodeType type;
    cudaGraphNode_t before[8];
    size_t count = 8;
    MUST(cudaGraphNodeGetType(node, &type));
    MUST(cudaGraphNodeGetDependencies(node, before, nullptr, &count));
    printf(" %d(", type);
    for (size_t i = 0; i < nodes.size(); i++)
      for (size_t j = 0; j < count; j++)
        if (before[j] == nodes[i]) printf("%zu", i);
    printf(")");
  }
  printf("\n");
}

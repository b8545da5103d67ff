// What the emulator lacks, and a graph that a reset has emptied of meaning, are refused by name.
// only: emu (a GPU has these features)
#include "common.h"

int main() {
  int *v = new_ints(1);
  cudaGraph_t graph = new_graph();
  cudaGraphNode_t node;
  cudaGraphExec_t exec;
  cudaGraphNodeParams semaphore = {cudaGraphNodeTypeExtSemaphoreWait};
  SHOW(cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &semaphore));
  SHOW(cudaGraphInstantiate(&exec, graph, cudaGraphInstantiateFlagDeviceLaunch));

  MUST(cudaGraphAddEmptyNode(&node, graph, nullptr, 0));
  add_digit(graph, {node}, v, 1);
  SHOW(cudaGraphDebugDotPrint(graph, "/no such folder/graph.dot", 0));

  exec = instantiate(graph);
  int *held;
  cudaStream_t stream = new_stream();
  MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  MUST(cudaMallocAsync(&held, 4, stream));
  MUST(cudaDeviceReset());
  SHOW(cudaMalloc(&v, 4));
  SHOW(cudaGraphLaunch(exec, 0));
  SHOW(cudaGraphExecDestroy(exec));
  SHOW(cudaGraphDestroy(graph));
  return 0;
}

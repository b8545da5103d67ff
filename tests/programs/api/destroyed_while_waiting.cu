// One thread destroys what another's call is using, while that call waits.
// only: emu (a GPU may crash)
#include "show.h"

static std::atomic<bool> is_waiting, may_go_on;

static void block_stream(void *) {
  is_waiting = true;
  while (!may_go_on) std::this_thread::yield();
}

__global__ void count(int *n) { ++*n; }

__global__ void count_up_to_3(int *n, cudaGraphConditionalHandle handle) {
  cudaGraphSetConditional(handle, ++*n < 3);
}

// Whichever thread wins, each launch that is accepted runs.
static void full_stream(int *n) {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaLaunchHostFunc(stream, block_stream, nullptr);
  std::atomic<int> accepted{0};
  std::thread filler([&] {
    void *arguments[] = {&n};
    while (!cudaLaunchKernel((void *)count, 1, 1, arguments, 0, stream)) accepted++;
    cudaGetLastError();
  });
  while (accepted < 4094) std::this_thread::yield();
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  cudaStreamDestroy(stream);
  may_go_on = true;
  filler.join();
  cudaDeviceSynchronize();
  printf("all ran: %d\n", *n == accepted);
}

static void undecided_graph(int *n) {
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t exec;
  cudaGraphNode_t first, loop, body;
  cudaGraphConditionalHandle handle;
  cudaStreamCreate(&stream);
  cudaGraphCreate(&graph, 0);
  cudaGraphConditionalHandleCreate(&handle, graph, 1, cudaGraphCondAssignDefault);
  cudaHostNodeParams host = {block_stream, nullptr};
  cudaGraphAddHostNode(&first, graph, nullptr, 0, &host);
  cudaGraphNodeParams parameters = {cudaGraphNodeTypeConditional};
  parameters.conditional = {handle, cudaGraphCondTypeWhile, 1, nullptr};
  cudaGraphAddNode(&loop, graph, &first, nullptr, 1, &parameters);
  void *arguments[] = {&n, &handle};
  cudaKernelNodeParams kernel = {(void *)count_up_to_3, 1, 1, 0, arguments, nullptr};
  cudaGraphAddKernelNode(&body, parameters.conditional.phGraph_out[0], nullptr, 0, &kernel);
  cudaGraphInstantiate(&exec, graph, 0);
  std::thread launcher([&] { SHOW(cudaGraphLaunch(exec, stream)); });
  while (!is_waiting) std::this_thread::yield();
  cudaGraphExecDestroy(exec);
  cudaGraphDestroy(graph);
  cudaStreamDestroy(stream);
  may_go_on = true;
  launcher.join();
  cudaDeviceSynchronize();
  printf("rounds: %d\n", *n);
}

int main() {
  int *n;
  cudaMallocManaged(&n, sizeof *n);
  full_stream(n);
  *n = is_waiting = may_go_on = false;
  undecided_graph(n);
}

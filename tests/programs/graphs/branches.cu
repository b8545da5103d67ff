// Independent branches run side by side: each of these two kernels waits for the other.
// only: emu (a GPU need not overlap them, and would then hang)
#include "common.h"

__global__ void meet(volatile int *flags, int own) {
  flags[own] = 1;
  while (!flags[1 - own]) {
  }
  flags[2 + own] = 1;
}

__global__ void add_up(int *flags) { flags[0] = flags[2] + flags[3]; }

int main() {
  int *flags = new_ints(4);
  cudaStream_t a = new_stream(), b = new_stream();
  cudaEvent_t event = new_event();
  cudaGraph_t graph, parent = new_graph();
  MUST(cudaStreamBeginCapture(a, cudaStreamCaptureModeGlobal));
  MUST(cudaMemsetAsync(flags, 0, 4 * sizeof(int), a));
  MUST(cudaEventRecord(event, a));
  MUST(cudaStreamWaitEvent(b, event));
  meet<<<1, 1, 0, a>>>(flags, 0);
  meet<<<1, 1, 0, b>>>(flags, 1);
  MUST(cudaEventRecord(event, b));
  MUST(cudaStreamWaitEvent(a, event));
  add_up<<<1, 1, 0, a>>>(flags);
  MUST(cudaStreamEndCapture(a, &graph));
  run_once(graph);
  printf("%d met\n", take(flags));

  cudaGraphNode_t child;
  MUST(cudaGraphAddChildGraphNode(&child, parent, nullptr, 0, graph));
  add_digit(parent, {child}, flags, 5);
  run_once(parent);
  printf("in a child: %d\n", take(flags));

  // Longer than a stream holds, and wider.
  int *counts = new_ints(5000);
  cudaGraph_t wide = new_graph();
  std::vector<cudaGraphNode_t> roots;
  for (int i = 1; i < 5000; i++) roots.push_back(add_digit(wide, {}, counts + i, 1));
  add_digit(wide, roots, counts + 4999, 2);
  run_once(wide);
  printf("wide: %d\n", take(counts + 4999));
  return 0;
}

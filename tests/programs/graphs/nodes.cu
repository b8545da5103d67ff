// Every kind of node, made explicitly, read back and changed.
#include "common.h"

__device__ int table[4];

static void count_call(void *calls) { ++*(int *)calls; }

static void show_ints(const char *title, int *values, int count) {
  printf("%s:", title);
  for (int i = 0; i < count; i++) printf(" %x", take(values + i));
  printf("\n");
}

static void kernels(int *v) {
  cudaGraph_t graph = new_graph();
  cudaGraphNode_t node = add_digit(graph, {}, v, 4), other;
  cudaKernelNodeParams read = {};
  MUST(cudaGraphKernelNodeGetParams(node, &read));
  printf("kernel %d, block %u, argument %d\n", read.func == (void *)digit, read.blockDim.x,
         *(int *)read.kernelParams[1]);
  int six = 6;
  void *arguments[] = {read.kernelParams[0], &six};
  read.kernelParams = arguments;
  MUST(cudaGraphKernelNodeSetParams(node, &read));

  struct {
    int *value, last;
  } packed = {v, 7};
  size_t size = sizeof(int *) + sizeof(int);
  void *extra[] = {(void *)1, &packed, (void *)2, &size, nullptr};
  read.kernelParams = nullptr;
  read.extra = extra;
  MUST(cudaGraphAddKernelNode(&other, graph, &node, 1, &read));
  run_once(graph);
  printf("result %d\n", take(v));

  cudaKernelNodeAttrValue value = {};
  value.priority = -1;
  MUST(cudaGraphKernelNodeSetAttribute(node, cudaKernelNodeAttributePriority, &value));
  value.priority = 0;
  MUST(cudaGraphKernelNodeGetAttribute(node, cudaKernelNodeAttributePriority, &value));
  printf("priority %d\n", value.priority);

  Digit huge(v, 1);
  huge.blockDim = dim3(2000);
  cudaMemsetParams fill;
  SHOW(cudaGraphAddKernelNode(&other, graph, nullptr, 0, &huge));
  SHOW(cudaGraphMemsetNodeGetParams(node, &fill));
}

static void transfers(int *v) {
  cudaGraph_t graph = new_graph();
  cudaGraphNode_t node, in, out;
  cudaMemsetParams fill = {v, 8, 0x1234, 2, 3, 2};
  MUST(cudaGraphAddMemsetNode(&node, graph, nullptr, 0, &fill));
  run_once(graph);
  show_ints("two rows of three shorts", v, 4);
  MUST(cudaGraphMemsetNodeGetParams(node, &fill));
  fill.elementSize = 3;
  SHOW(cudaGraphMemsetNodeSetParams(node, &fill));
  fill = {v, 0, 0xabcdef00, 4, 3, 1};
  MUST(cudaGraphMemsetNodeSetParams(node, &fill));
  int back[2] = {};
  MUST(cudaGraphAddMemcpyNodeToSymbol(&in, graph, &node, 1, table, v, 4, 8, cudaMemcpyDefault));
  MUST(cudaGraphAddMemcpyNodeFromSymbol(&out, graph, &in, 1, back, table, 8, 4,
                                        cudaMemcpyDeviceToHost));
  run_once(graph);
  printf("through a variable: %x %x\n", back[0], back[1]);
  show_ints("three ints", v, 4);
  SHOW(cudaGraphMemcpyNodeSetParamsToSymbol(in, table, v, 16, 8, cudaMemcpyDefault));

  int source[2][3] = {{1, 2, 3}, {4, 5, 6}};
  graph = new_graph();
  cudaMemcpy3DParms copy = {};
  MUST(cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, v, source, 8, cudaMemcpyHostToDevice));
  MUST(cudaGraphMemcpyNodeGetParams(node, &copy));
  printf("copy of %zu by %zu, kind %d, to v %d\n", copy.extent.width, copy.extent.height, copy.kind,
         copy.dstPtr.ptr == v);
  copy.srcPtr = make_cudaPitchedPtr(source, 12, 12, 2);
  copy.dstPtr = make_cudaPitchedPtr(v, 8, 8, 2);
  copy.srcPos = make_cudaPos(4, 0, 0);
  copy.extent = make_cudaExtent(8, 2, 1);
  MUST(cudaGraphMemcpyNodeSetParams(node, &copy));
  run_once(graph);
  show_ints("a box", v, 4);
  SHOW(cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, v, source, 0, cudaMemcpyHostToDevice));
}

static void children_and_events(int *v) {
  cudaGraph_t child = new_graph(), graph = new_graph(), embedded;
  add_digit(child, {add_digit(child, {}, v, 2)}, v, 3);
  cudaEvent_t start = new_event(), stop = new_event(), read;
  cudaGraphNode_t node, first;
  MUST(cudaGraphAddEventRecordNode(&first, graph, nullptr, 0, stop));
  MUST(cudaGraphEventRecordNodeSetEvent(first, start));
  node = add_digit(graph, {first}, v, 1);
  MUST(cudaGraphAddChildGraphNode(&node, graph, &node, 1, child));
  MUST(cudaGraphChildGraphNodeGetGraph(node, &embedded));
  MUST(cudaGraphDestroy(child));
  add_digit(embedded, {nodes_of(embedded).back()}, v, 4);
  MUST(cudaGraphAddEmptyNode(&node, graph, &node, 1));
  int calls = 0;
  cudaGraphNodeParams host = {};
  host.type = cudaGraphNodeTypeHost;
  host.host.fn = count_call;
  host.host.userData = &calls;
  MUST(cudaGraphAddNode(&node, graph, &node, nullptr, 1, &host));
  MUST(cudaGraphAddEventRecordNode(&node, graph, &node, 1, stop));
  show_graph("parent", graph);

  cudaGraph_t waiter = new_graph();
  MUST(cudaGraphAddEventWaitNode(&node, waiter, nullptr, 0, stop));
  MUST(cudaGraphEventWaitNodeGetEvent(node, &read));
  add_digit(waiter, {node}, v, 5);
  cudaGraphExec_t recording = instantiate(graph), waiting = instantiate(waiter);
  MUST(cudaGraphLaunch(recording, new_stream()));
  MUST(cudaGraphLaunch(waiting, new_stream()));
  MUST(cudaEventSynchronize(stop));
  printf("%d call, same event %d\n", calls, read == stop);
  float time = -1;
  MUST(cudaEventElapsedTime(&time, start, stop));
  printf("result %d, timed %d\n", take(v), time >= 0);
  SHOW(cudaGraphDestroy(embedded));
}

int main() {
  int *v = new_ints(4);
  kernels(v);
  transfers(v);
  children_and_events(v);
  return 0;
}

// Memory that graphs allocate and free, and its accounts.
#include "common.h"

static cudaGraphNode_t add_allocation(cudaGraph_t graph, int **pointer) {
  cudaMemAllocNodeParams parameters = {};
  parameters.poolProps.allocType = cudaMemAllocationTypePinned;
  parameters.poolProps.location = {cudaMemLocationTypeDevice, 0};
  parameters.bytesize = 1024;
  cudaGraphNode_t node;
  MUST(cudaGraphAddMemAllocNode(&node, graph, nullptr, 0, &parameters));
  *pointer = (int *)parameters.dptr;
  cudaMemsetParams set = {*pointer, 0, 4, 4, 1, 1};
  MUST(cudaGraphAddMemsetNode(&node, graph, &node, 1, &set));
  return add_digit(graph, {node}, *pointer, 2);
}

static void show_accounts(const char *title) {
  printf("%s:", title);
  for (int i = cudaGraphMemAttrUsedMemCurrent; i <= cudaGraphMemAttrReservedMemHigh; i++) {
    unsigned long long bytes = 1;
    MUST(cudaDeviceGetGraphMemAttribute(0, (cudaGraphMemAttributeType)i, &bytes));
    printf(" %llu", bytes >> 20);
  }
  printf("\n");
}

int main() {
  int *v = new_ints(1), *p;
  cudaStream_t stream = new_stream();
  cudaGraph_t graph, other;
  cudaGraphNode_t node;
  show_accounts("at first");

  MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  MUST(cudaMallocAsync(&p, 64, stream));
  MUST(cudaMemcpyAsync(p, v, 4, cudaMemcpyDeviceToDevice, stream));
  digit<<<1, 1, 0, stream>>>(p, 3);
  MUST(cudaMemcpyAsync(v, p, 4, cudaMemcpyDeviceToDevice, stream));
  MUST(cudaFreeAsync(p, stream));
  MUST(cudaStreamEndCapture(stream, &graph));
  show_graph("captured", graph);
  cudaMemAllocNodeParams read;
  void *freed;
  MUST(cudaGraphMemAllocNodeGetParams(nodes_of(graph).front(), &read));
  MUST(cudaGraphMemFreeNodeGetParams(nodes_of(graph).back(), &freed));
  printf("%zu bytes, same address %d %d\n", read.bytesize, read.dptr == p, freed == p);
  cudaGraphExec_t exec = instantiate(graph), second;
  for (int i = 0; i < 3; i++) MUST(cudaGraphLaunch(exec, stream));
  printf("result %d\n", take(v));
  show_accounts("after launches");
  SHOW(cudaGraphInstantiate(&second, graph, 0));
  SHOW(cudaGraphClone(&other, graph));
  SHOW(cudaGraphDestroyNode(nodes_of(graph)[1]));
  SHOW(cudaGraphAddChildGraphNode(&node, new_graph(), nullptr, 0, graph));
  SHOW(cudaGraphAddMemFreeNode(&node, graph, nullptr, 0, p));
  SHOW(cudaGraphAddMemFreeNode(&node, new_graph(), nullptr, 0, p));
  SHOW(cudaGraphAddMemFreeNode(&node, new_graph(), nullptr, 0, v));
  MUST(cudaGraphExecDestroy(exec));
  MUST(cudaGraphDestroy(graph));
  show_accounts("destroyed");
  MUST(cudaDeviceGraphMemTrim(0));
  show_accounts("trimmed");
  unsigned long long zero = 0, one = 1;
  SHOW(cudaDeviceSetGraphMemAttribute(0, cudaGraphMemAttrUsedMemHigh, &one));
  SHOW(cudaDeviceSetGraphMemAttribute(0, cudaGraphMemAttrUsedMemCurrent, &zero));
  MUST(cudaDeviceSetGraphMemAttribute(0, cudaGraphMemAttrUsedMemHigh, &zero));
  MUST(cudaDeviceSetGraphMemAttribute(0, cudaGraphMemAttrReservedMemHigh, &zero));
  show_accounts("reset");

  printf("-- memory that outlives the launch\n");
  add_allocation(graph = new_graph(), &p);
  exec = instantiate(graph);
  MUST(cudaGraphLaunch(exec, stream));
  printf("result %d\n", take(p));
  SHOW(cudaGraphLaunch(exec, stream));
  MUST(cudaFreeAsync(p, stream));
  SHOW(cudaGraphLaunch(exec, stream));
  MUST(cudaStreamSynchronize(stream));
  MUST(cudaFree(p));
  SHOW(cudaGraphLaunch(exec, stream));
  MUST(cudaGraphAddMemFreeNode(&node, other = new_graph(), nullptr, 0, p));
  second = instantiate(other);
  SHOW(cudaGraphLaunch(second, stream));
  SHOW(cudaGraphLaunch(second, stream));
  SHOW(cudaGraphLaunch(exec, stream));
  MUST(cudaGraphExecDestroy(exec));
  MUST(cudaGraphDestroy(graph));
  printf("after its graph has gone %d\n", take(p));
  SHOW(cudaFree(p));

  add_allocation(graph = new_graph(), &p);
  exec = instantiate(graph, cudaGraphInstantiateFlagAutoFreeOnLaunch);
  for (int i = 0; i < 3; i++) MUST(cudaGraphLaunch(exec, stream));
  printf("freed on each launch %d\n", take(p));
  SHOW(cudaFree(p));
  return 0;
}

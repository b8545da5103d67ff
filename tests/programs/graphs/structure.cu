// Edges, clones, the forms of instantiation, the order of launches, and objects that graphs own.
#include <atomic>
#include <thread>

#include "common.h"

static std::atomic<int> destroyed;
static void destroy(void *) { destroyed++; }

int main() {
  int *v = new_ints(1);
  cudaGraph_t graph = new_graph(), clone, other = new_graph();
  cudaGraphNode_t n[3], stranger = add_digit(other, {}, v, 9), node;
  for (int i = 0; i < 3; i++) n[i] = add_digit(graph, {}, v, i + 1);
  cudaGraphNode_t from[4] = {n[2], n[0]}, to[4] = {n[0], n[1]};
  MUST(cudaGraphAddDependencies(graph, from, to, nullptr, 2));
  show_graph("chain", graph);
  run_once(graph);
  printf("result %d\n", take(v));

  size_t count = 4;
  from[3] = stranger;
  MUST(cudaGraphGetEdges(graph, from, to, nullptr, &count));
  printf("%zu edges, spare place cleared %d\n", count, !from[3]);
  count = 4;
  MUST(cudaGraphGetRootNodes(graph, from, &count));
  printf("%zu root, the third node %d\n", count, from[0] == n[2]);
  count = 1;
  MUST(cudaGraphGetNodes(graph, from, &count));
  printf("%zu given for one place\n", count);
  count = 4;
  MUST(cudaGraphNodeGetDependentNodes(n[0], to, nullptr, &count));
  printf("%zu dependent, the second node %d\n", count, to[0] == n[1]);

  cudaGraphNode_t twice[] = {n[0], n[0]};
  SHOW(cudaGraphCreate(&clone, 1));
  SHOW(cudaGraphAddDependencies(graph, &n[0], &n[1], nullptr, 1));
  SHOW(cudaGraphAddDependencies(graph, &n[0], &n[0], nullptr, 1));
  SHOW(cudaGraphAddDependencies(graph, &n[0], &stranger, nullptr, 1));
  SHOW(cudaGraphRemoveDependencies(graph, &n[1], &n[0], nullptr, 1));
  SHOW(cudaGraphAddEmptyNode(&node, graph, twice, 2));
  SHOW(cudaGraphAddEmptyNode(&node, graph, &stranger, 1));
  SHOW(cudaGraphAddEmptyNode(&node, graph, nullptr, 1));
  SHOW(cudaGraphLaunch(nullptr, 0));
  SHOW(cudaGraphDestroy(nullptr));

  MUST(cudaGraphClone(&clone, graph));
  MUST(cudaGraphNodeFindInClone(&node, n[1], clone));
  MUST(cudaGraphDestroyNode(node));
  SHOW(cudaGraphNodeFindInClone(&node, n[1], clone));
  SHOW(cudaGraphNodeFindInClone(&node, stranger, clone));
  run_once(clone);
  printf("the clone gives %d\n", take(v));

  cudaGraphExec_t exec;
  cudaGraphInstantiateParams how = {};
  SHOW(cudaGraphAddDependencies(graph, &n[1], &n[2], nullptr, 1));
  SHOW(cudaGraphInstantiateWithParams(&exec, graph, &how));
  printf("result of a cycle %d\n", how.result_out);
  MUST(cudaGraphRemoveDependencies(graph, &n[1], &n[2], nullptr, 1));
  SHOW(cudaGraphInstantiate(&exec, graph, 64));
  SHOW(cudaGraphInstantiateWithFlags(&exec, graph, cudaGraphInstantiateFlagUpload));
  char log[16];
  SHOW(cudaGraphInstantiate(&exec, graph, &node, log, sizeof log));
  MUST(cudaGraphExecDestroy(exec));
  how.flags = cudaGraphInstantiateFlagUpload | cudaGraphInstantiateFlagUseNodePriority;
  SHOW(cudaGraphInstantiateWithParams(&exec, graph, &how));
  unsigned long long flags;
  MUST(cudaGraphExecGetFlags(exec, &flags));
  printf("result %d, flags %llu\n", how.result_out, flags);

  // Launches of one executable graph never overlap, whatever their streams.
  MUST(cudaGraphUpload(exec, 0));
  for (int i = 0; i < 3; i++) MUST(cudaGraphLaunch(exec, new_stream(cudaStreamNonBlocking)));
  MUST(cudaGraphExecDestroy(exec));
  printf("three launches give %d\n", take(v));

  cudaUserObject_t object;
  SHOW(cudaUserObjectCreate(&object, nullptr, destroy, 1, 0));
  MUST(cudaUserObjectCreate(&object, nullptr, destroy, 1, cudaUserObjectNoDestructorSync));
  MUST(cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove));
  exec = instantiate(graph);
  MUST(cudaGraphDestroy(graph));
  MUST(cudaGraphLaunch(exec, 0));
  MUST(cudaDeviceSynchronize());
  printf("destroyed while in use: %d\n", destroyed.load());
  MUST(cudaGraphExecDestroy(exec));
  fflush(stdout);
  while (!destroyed) std::this_thread::yield();
  printf("destroyed: %d\n", destroyed.load());
  return 0;
}

// What a capture records: forks, joins, edited dependencies, existing graphs and external events.
#include "common.h"

static void note(void *text) { printf("host function: %s\n", (const char *)text); }

int main() {
  int *v = new_ints(16), pageable = 5, result = 0;
  cudaStream_t a = new_stream(), b = new_stream();
  cudaEvent_t fork = new_event(), join = new_event();
  cudaGraph_t graph;

  MUST(cudaStreamBeginCapture(a, cudaStreamCaptureModeGlobal));
  MUST(cudaMemsetAsync(v, 0, 8, a));
  MUST(cudaMemcpyAsync(v, &pageable, 4, cudaMemcpyHostToDevice, a));
  MUST(cudaEventRecord(fork, a));
  MUST(cudaStreamWaitEvent(b, fork));
  digit<<<1, 1, 0, a>>>(v, 1);
  digit<<<1, 1, 0, b>>>(v + 1, 2);
  MUST(cudaEventRecord(join, b));
  MUST(cudaStreamWaitEvent(a, join));
  MUST(cudaStreamWaitEvent(a, join));
  MUST(cudaMemcpyAsync(&result, v, 4, cudaMemcpyDeviceToHost, a));
  MUST(cudaLaunchHostFunc(a, note, (void *)"captured"));
  MUST(cudaStreamEndCapture(a, &graph));
  show_graph("fork and join", graph);
  pageable = 7;
  run_once(graph);
  printf("pageable memory is read at each launch: %d %d\n", result, take(v + 1));
  take(v);

  cudaStreamCaptureStatus status;
  unsigned long long id, other_id;
  const cudaGraphNode_t *last;
  size_t count;
  cudaGraph_t growing;
  MUST(cudaStreamBeginCapture(a, cudaStreamCaptureModeThreadLocal));
  digit<<<1, 1, 0, a>>>(v, 1);
  MUST(cudaStreamGetCaptureInfo(a, &status, &id, &growing, &last, nullptr, &count));
  printf("status %d, after %zu node\n", status, count);
  cudaGraphNode_t inserted = add_digit(growing, {last[0]}, v, 2);
  MUST(cudaStreamUpdateCaptureDependencies(a, &inserted, nullptr, 1,
                                           cudaStreamSetCaptureDependencies));
  cudaGraphNode_t beside = add_digit(growing, {}, v + 1, 9);
  MUST(cudaStreamUpdateCaptureDependencies(a, &beside, nullptr, 1));
  digit<<<1, 1, 0, a>>>(v, 3);
  MUST(cudaStreamEndCapture(a, &graph));
  show_graph("edited", graph);
  run_once(graph);
  printf("same graph %d, result %d\n", graph == growing, take(v));

  cudaGraphNode_t tail = nodes_of(graph).back();
  MUST(cudaStreamBeginCaptureToGraph(b, graph, &tail, nullptr, 1, cudaStreamCaptureModeRelaxed));
  MUST(cudaStreamGetCaptureInfo(b, &status, &other_id));
  digit<<<1, 1, 0, b>>>(v, 4);
  MUST(cudaStreamEndCapture(b, &growing));
  show_graph("extended", graph);
  run_once(graph);
  printf("same graph %d, same id %d, result %d\n", graph == growing, id == other_id, take(v));

  MUST(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
  MUST(cudaStreamWaitEvent(cudaStreamPerThread, new_event(), cudaEventWaitExternal));
  MUST(cudaMemset2DAsync(v, 16, 1, 4, 2, cudaStreamPerThread));
  MUST(cudaMemsetAsync(v, 0, 0, cudaStreamPerThread));
  MUST(cudaMemcpyAsync(v, v + 1, 0, cudaMemcpyDefault, cudaStreamPerThread));
  MUST(cudaEventRecordWithFlags(new_event(), cudaStreamPerThread, cudaEventRecordExternal));
  MUST(cudaStreamEndCapture(cudaStreamPerThread, &graph));
  show_graph("external events", graph);
  run_once(graph);
  printf("rows %x", take(v));
  printf(" %x\n", take(v + 4));

  MUST(cudaStreamBeginCapture(a, cudaStreamCaptureModeGlobal));
  MUST(cudaStreamEndCapture(a, &graph));
  show_graph("nothing", graph);
  run_once(graph);
  return 0;
}

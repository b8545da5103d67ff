// Each call that a capture forbids: its error, the capture's state after it, and how that ends.
// flags: -lpthread
#include <thread>

#include "common.h"

static int *v, *spare, *pinned;
static cudaStream_t a, b, apart;
static cudaEvent_t inside, outside, unused;
static cudaGraph_t graph;
static cudaStreamCaptureStatus status;

static void begin(cudaStream_t stream, cudaStreamCaptureMode mode) {
  MUST(cudaEventRecord(outside, apart));
  MUST(cudaDeviceSynchronize());
  MUST(cudaStreamBeginCapture(stream, mode));
  digit<<<1, 1, 0, stream>>>(v, 1);
  MUST(cudaEventRecord(inside, stream));
}

static void end(cudaStream_t stream, const char *call, cudaError_t error) {
  MUST(cudaStreamIsCapturing(stream, &status));
  graph = nullptr;
  cudaError_t ending = cudaStreamEndCapture(stream, &graph);
  printf("%s -> %s, status %d, %s\n", call, cudaGetErrorName(error), status,
         graph ? "a graph" : cudaGetErrorName(ending));
  if (graph) MUST(cudaGraphDestroy(graph));
  cudaGetLastError();
}

#define DURING(stream, mode, call)                                                                 \
  (begin(stream, cudaStreamCaptureMode##mode), end(stream, #stream " " #mode " " #call, call))

template <class Call> static cudaError_t elsewhere(Call call) {
  cudaError_t error;
  std::thread([&] { error = call(); }).join();
  return error;
}

static cudaError_t launch(cudaStream_t stream, int threads = 1) {
  digit<<<1, threads, 0, stream>>>(v, 1);
  return cudaGetLastError();
}
static cudaError_t allocate() { return cudaMalloc(&spare, 4); }
static cudaError_t finish() { return cudaStreamEndCapture(a, &graph); }
static void callback(cudaStream_t, cudaError_t, void *) {}

static cudaError_t allocate_relaxed() {
  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  MUST(cudaThreadExchangeStreamCaptureMode(&mode));
  cudaError_t error = allocate();
  MUST(cudaThreadExchangeStreamCaptureMode(&mode));
  return error;
}

static cudaError_t merge() {
  cudaGraph_t other;
  MUST(cudaStreamBeginCapture(b, cudaStreamCaptureModeRelaxed));
  cudaError_t error = cudaStreamWaitEvent(b, inside);
  SHOW(cudaStreamEndCapture(b, &other));
  return error;
}

int main() {
  v = new_ints(4);
  a = new_stream(), b = new_stream(), apart = new_stream(cudaStreamNonBlocking);
  inside = new_event(), outside = new_event(), unused = new_event();
  int host = 0;
  float time;
  MUST(launch(a));

  SHOW(cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal));
  SHOW(cudaStreamBeginCapture(a, (cudaStreamCaptureMode)3));
  SHOW(finish());
  SHOW(cudaStreamUpdateCaptureDependencies(a, nullptr, nullptr, 0));
  cudaGetLastError();

  DURING(a, Global, cudaStreamBeginCapture(a, cudaStreamCaptureModeGlobal));
  DURING(a, Relaxed, cudaStreamQuery(a));
  DURING(a, Relaxed, cudaDeviceSynchronize());
  DURING(apart, Relaxed, cudaDeviceSynchronize());
  DURING(a, Relaxed, cudaStreamAddCallback(a, callback, nullptr, 0));
  DURING(a, Relaxed, (cudaStreamQuery(a), cudaGetLastError(), launch(a)));
  DURING(a, Relaxed, launch(a, 5000));

  printf("-- events\n");
  DURING(a, Relaxed, cudaEventQuery(inside));
  DURING(a, Relaxed, cudaEventSynchronize(inside));
  DURING(a, Relaxed, cudaEventElapsedTime(&time, outside, inside));
  DURING(a, Relaxed, cudaStreamWaitEvent(a, outside));
  DURING(a, Relaxed, cudaStreamWaitEvent(a, unused));
  DURING(a, Relaxed, cudaStreamWaitEvent(b, inside));
  DURING(a, Relaxed, (cudaStreamWaitEvent(b, inside), launch(b)));
  DURING(a, Relaxed, (cudaStreamWaitEvent(b, inside), cudaStreamEndCapture(b, &graph)));
  DURING(a, Relaxed, merge());
  DURING(a, Relaxed, cudaSuccess);
  SHOW(cudaEventQuery(inside));
  SHOW(cudaEventSynchronize(inside));
  SHOW(cudaEventElapsedTime(&time, outside, inside));
  SHOW(cudaStreamWaitEvent(b, inside));
  cudaGetLastError();

  printf("-- the legacy stream\n");
  DURING(a, Relaxed, launch(0));
  DURING(apart, Relaxed, launch(0));
  DURING(a, Relaxed, cudaMemcpy(&host, v, 4, cudaMemcpyDeviceToHost));
  DURING(apart, Global, cudaMemcpy(&host, v, 4, cudaMemcpyDeviceToHost));
  DURING(a, Relaxed, cudaMemset(v, 0, 4));
  DURING(a, Relaxed, cudaStreamSynchronize(0));
  DURING(a, Relaxed, cudaEventRecord(outside, 0));
  DURING(a, Relaxed, cudaStreamIsCapturing(0, &status));
  DURING(apart, Relaxed, cudaStreamWaitEvent(0, inside));

  printf("-- modes\n");
  DURING(a, Global, allocate());
  DURING(a, ThreadLocal, allocate());
  DURING(a, Relaxed, allocate());
  DURING(a, Global, allocate_relaxed());
  DURING(a, Global, elsewhere(allocate));
  DURING(a, ThreadLocal, elsewhere(allocate));
  DURING(a, Global, cudaFree(spare));
  DURING(a, Global, cudaMallocHost(&pinned, 4));
  DURING(a, Global, launch(b));
  DURING(a, Global, cudaStreamSynchronize(b));
  DURING(a, Relaxed, cudaStreamSynchronize(b));
  DURING(a, Global, cudaEventQuery(outside));
  DURING(a, Global, elsewhere(finish));
  DURING(a, Relaxed, elsewhere(finish));

  printf("-- graphs and other calls\n");
  cudaGraph_t built = new_graph();
  add_digit(built, {}, v, 1);
  cudaGraphExec_t exec = instantiate(built), second;
  unsigned flags;
  DURING(a, Global, cudaGraphLaunch(exec, a));
  DURING(a, Global, cudaGraphLaunch(exec, b));
  DURING(a, Global, cudaGraphInstantiate(&second, built, 0));
  DURING(a, Global, cudaDeviceSetLimit(cudaLimitStackSize, 2048));
  DURING(a, Global, cudaMallocAsync(&spare, 4, b));
  DURING(a, Relaxed, cudaStreamGetFlags(a, &flags));
  DURING(a, Relaxed, (cudaStreamQuery(a), cudaStreamWaitEvent(b, inside)));
  DURING(a, Relaxed, cudaStreamEndCapture(a, nullptr));
  return 0;
}

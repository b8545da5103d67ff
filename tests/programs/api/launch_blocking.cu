// With CUDA_LAUNCH_BLOCKING, a launch returns when its work is done, and with its error.
// env: CUDA_LAUNCH_BLOCKING=1
#include "show.h"

__global__ void say() { printf("the kernel\n"); }
__global__ void store(int *out) { *out = 1; }

static void pause_briefly(void *) { std::this_thread::sleep_for(std::chrono::milliseconds(50)); }

int main() {
  int *out;
  cudaStream_t stream;
  cudaMalloc(&out, sizeof *out);
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cudaLaunchHostFunc(stream, pause_briefly, nullptr);
  say<<<1, 1, 0, stream>>>();
  SHOW(cudaStreamQuery(stream));

  cudaGraph_t graph;
  cudaGraphExec_t exec;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  store<<<1, 1, 0, stream>>>(out);
  SHOW(cudaStreamEndCapture(stream, &graph));
  cudaGraphInstantiate(&exec, graph);
  cudaLaunchHostFunc(stream, pause_briefly, nullptr);
  SHOW(cudaGraphLaunch(exec, stream));
  SHOW(cudaStreamQuery(stream));

  store<<<1, 1>>>(nullptr);
  SHOW(cudaGetLastError());
  SHOW(cudaMalloc(&out, sizeof *out));
}

// Graphs that copy to the host in each way. The copy that PLANT names is wrong, on the emulator.
#include <cstdlib>
#include <cstring>
#include <cuemu.h>

const int N = 8;
const size_t SIZE = N * sizeof(float);

__global__ void fill(float *values, float first) { values[threadIdx.x] = first + threadIdx.x; }

static float planted(const char *way) {
  return getenv("PLANT") && !strcmp(getenv("PLANT"), way) && cuemuGetBackend() == cuemuBackendEmu;
}

static cudaGraph_t captured(cudaStream_t stream, float *host, float first) {
  float *scratch;
  cudaGraph_t graph;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaMallocAsync(&scratch, SIZE, stream);
  fill<<<1, N, 0, stream>>>(scratch, first);
  cudaMemcpyAsync(host, scratch, SIZE, cudaMemcpyDefault, stream);
  cudaFreeAsync(scratch, stream);
  cudaStreamEndCapture(stream, &graph);
  return graph;
}

static cudaGraph_t copying(float *host, const float *device, cudaGraphNode_t *node) {
  cudaGraph_t graph;
  cudaGraphCreate(&graph, 0);
  cudaGraphAddMemcpyNode1D(node, graph, nullptr, 0, host, device, SIZE, cudaMemcpyDeviceToHost);
  return graph;
}

int main() {
  static float pageable[4][N];
  float *pinned, *device;
  cudaStream_t stream;
  cudaGraph_t parent;
  cudaGraphNode_t copy, other;
  cudaGraphExec_t exec;
  cudaGraphExecUpdateResultInfo outcome;
  cudaStreamCreate(&stream);
  cudaMallocHost(&pinned, SIZE);
  cudaMalloc(&device, SIZE);

  float first = 1 + planted("CAPTURED") + 1e-6f * planted("ROUNDING");
  cudaGraphInstantiate(&exec, captured(stream, pinned, first));
  cudaGraphLaunch(exec, stream); // CAPTURED

  cudaGraphInstantiate(&exec, copying(pageable[0], device, &copy));
  cudaGraphExecUpdate(exec, copying(pageable[1], device, &other), &outcome);
  fill<<<1, N, 0, stream>>>(device, 10 + planted("UPDATED"));
  cudaGraphLaunch(exec, stream); // UPDATED

  cudaGraphExecMemcpyNodeSetParams1D(exec, copy, pageable[2], device, SIZE, cudaMemcpyDeviceToHost);
  fill<<<1, N, 0, stream>>>(device, 20 + planted("MOVED"));
  cudaGraphLaunch(exec, stream); // MOVED

  cudaGraphNodeSetEnabled(exec, copy, 0);
  cudaGraphLaunch(exec, stream);

  cudaGraphCreate(&parent, 0);
  cudaGraphAddChildGraphNode(&other, parent, nullptr, 0, copying(pageable[3], device, &copy));
  cudaGraphInstantiate(&exec, parent);
  cudaGraphDestroy(parent);
  fill<<<1, N, 0, stream>>>(device, 30 + planted("CHILD"));
  cudaGraphLaunch(exec, stream); // CHILD
  cudaStreamSynchronize(stream);
  return cudaGetLastError();
}

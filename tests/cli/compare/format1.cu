// The program behind format1.recording, which cuemu made when it wrote format 1. Both stay as they
// are. The result that the variable PLANT names comes out wrong.
#include <cstdio>
#include <cstdlib>
#include <cstring>

const int N = 8;

__managed__ int variable[N];

template <typename T> __global__ void fill(T *values, T first) {
  values[threadIdx.x] = first + T(threadIdx.x);
}

static int planted(const char *way) { return getenv("PLANT") && !strcmp(getenv("PLANT"), way); }

int main() {
  float host[N], *device;
  cudaMalloc(&device, sizeof host);
  fill<<<1, N>>>(device, 0.5f + planted("COPY") + 1e-6f * planted("ROUNDING"));
  cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost); // COPY
  cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
  cudaMemcpy2D(host, 16, device, 16, 8, 2, cudaMemcpyDeviceToHost);
  cudaMemcpy2D(host, 4, device, 16, 8, 2, cudaMemcpyDeviceToHost);
  printf("%s\n", cudaGetErrorName(cudaGetLastError()));

  int *managed;
  cudaMallocManaged(&managed, N * sizeof(int));
  fill<<<1, N>>>(managed, 10 + planted("WAIT"));
  fill<<<1, N>>>(variable, 20);
  cudaDeviceSynchronize(); // WAIT
  fill<<<1, N>>>(managed, 30 + planted("FREE"));
  cudaStreamSynchronize(nullptr);
  cudaFree(managed); // FREE

  cudaGraph_t graph;
  cudaGraphNode_t node;
  cudaGraphExec_t exec;
  cudaGraphCreate(&graph, 0);
  cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, host, device, sizeof host,
                           cudaMemcpyDeviceToHost);
  cudaGraphInstantiate(&exec, graph);
  cudaGraphLaunch(exec, nullptr);
  cudaDeviceSynchronize();
  printf("%d\n", variable[1] + planted("TEXT"));
  return cudaGetLastError();
}

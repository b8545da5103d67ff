// A capture with all that the recorder would otherwise follow with calls of its own.
#include <cstdio>
#include <cstdlib>

__global__ void put(int *out, int value) { *out = value; }

int main() {
  int *result, *scratch, *pinned, *spare, beside = 0, value = getenv("PLANT") ? 8 : 7;
  cudaStream_t stream, other;
  cudaGraph_t graph;
  cudaGraphExec_t exec;
  cudaStreamCreate(&stream);
  cudaStreamCreate(&other);
  cudaMalloc(&result, sizeof(int));
  cudaMemset(result, 0, sizeof(int));
  cudaMallocHost(&pinned, sizeof(int));
  cudaMallocHost(&spare, sizeof(int));
  put<<<1, 1>>>(spare, 1);

  cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed);
  cudaMallocAsync(&scratch, sizeof(int), stream);
  put<<<1, 1, 0, stream>>>(scratch, value);
  cudaMemcpyAsync(result, scratch, sizeof(int), cudaMemcpyDeviceToDevice, stream);
  cudaMemcpyAsync(pinned, scratch, sizeof(int), cudaMemcpyDeviceToHost, stream);
  cudaFreeAsync(scratch, stream);
  cudaFreeHost(spare);
  if (cudaStreamEndCapture(stream, &graph) || cudaGraphInstantiate(&exec, graph)) return 3;
  size_t nodes;
  cudaGraphGetNodes(graph, nullptr, &nodes);

  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaMemcpyAsync(&beside, result, sizeof(int), cudaMemcpyDeviceToHost, other);
  if (cudaStreamEndCapture(stream, &graph)) return 4;

  cudaGraphLaunch(exec, stream); // LAUNCH
  cudaMemcpy(&value, result, sizeof(int), cudaMemcpyDeviceToHost);
  printf("%zu nodes give %d and %d\n", nodes, value, *pinned);
  return cudaGetLastError();
}

// The costs that forwarding could add to. bench/forwarding builds this with and without cuemu.
// Prints one "name: microseconds" line for each; every figure is the best of several rounds.
#include "measure.h"

__global__ void empty(int *) {}

template <typename Work> static void measure(const char *name, int rounds, int calls, Work work) {
  double best = 1e18;
  for (int round = 0; round < rounds; round++) {
    double start = seconds_on(CLOCK_MONOTONIC);
    for (int i = 0; i < calls; i++) work();
    CUDA(cudaDeviceSynchronize());
    double each = (seconds_on(CLOCK_MONOTONIC) - start) * 1e6 / calls;
    if (each < best) best = each;
  }
  CUDA(cudaGetLastError());
  printf("%s: %.4f\n", name, best);
}

int main() {
  const size_t size = 64 << 20;
  int *host, *device, *other;
  CUDA(cudaMallocHost(&host, size));
  CUDA(cudaMalloc(&device, size));
  CUDA(cudaMalloc(&other, size));

  measure("launch, queued", 60, 500, [=] { empty<<<1, 1>>>(device); });
  measure("launch with synchronize", 60, 200, [=] {
    empty<<<1, 1>>>(device);
    CUDA(cudaDeviceSynchronize());
  });
  measure("4 bytes, device to host", 40, 100,
          [=] { CUDA(cudaMemcpy(host, device, 4, cudaMemcpyDeviceToHost)); });
  measure("64 MiB, host to device", 10, 2,
          [=] { CUDA(cudaMemcpy(device, host, size, cudaMemcpyHostToDevice)); });
  measure("64 MiB, device to host", 10, 2,
          [=] { CUDA(cudaMemcpy(host, device, size, cudaMemcpyDeviceToHost)); });
  measure("64 MiB, device to device", 10, 20,
          [=] { CUDA(cudaMemcpy(other, device, size, cudaMemcpyDeviceToDevice)); });
}

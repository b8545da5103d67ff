// only: emu (it needs two devices)
// env: CUEMU_DEVICES=2 CUEMU_DEVICE=t4 CUEMU_MEMORY=64M
// Each device has its own memory, variables and faults; peers share memory when asked to.
#include "show.h"

__device__ int own = 1;

__global__ void add_own(int *value) { *value += own; }

int main() {
  cudaDeviceProp properties;
  cudaGetDeviceProperties(&properties, 1);
  printf("%s, sm_%d%d, %zu MB\n", properties.name, properties.major, properties.minor,
         properties.totalGlobalMem >> 20);

  int *first, *second, *more, hundred = 100;
  cudaStream_t stream_of_first;
  cudaMalloc(&first, 40 << 20);
  cudaMemset(first, 0, sizeof(int));
  SHOW(cudaMalloc(&more, 40 << 20));
  cudaStreamCreate(&stream_of_first);
  add_own<<<1, 1>>>(first);

  cudaSetDevice(1);
  SHOW(cudaMalloc(&second, 40 << 20));
  cudaMemcpyToSymbol(own, &hundred, sizeof hundred);
  SHOW(cudaMemcpyPeer(second, 1, first, 0, sizeof(int)));
  add_own<<<1, 1>>>(second);
  add_own<<<1, 1, 0, stream_of_first>>>(second);
  SHOW(cudaGetLastError());
  SHOW(cudaDeviceEnablePeerAccess(0, 0));
  SHOW(cudaDeviceEnablePeerAccess(0, 0));
  add_own<<<1, 1>>>(first);
  printf("%d %d\n", fetch(first), fetch(second));

  SHOW(cudaDeviceDisablePeerAccess(0));
  add_own<<<1, 1>>>(first);
  SHOW(cudaDeviceSynchronize());
  cudaSetDevice(0);
  add_own<<<1, 1>>>(first);
  printf("device 0 goes on: %d\n", fetch(first));
  return 0;
}

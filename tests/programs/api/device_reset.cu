// A reset flushes printf, frees memory, and restores variables and limits; the device then works
// on.
#include "show.h"

__device__ int counter = 5;

__global__ void bump() { printf("counter %d\n", ++counter); }

int main() {
  char *memory;
  size_t stack = 0;
  cudaPointerAttributes attributes;
  cudaMalloc(&memory, 1 << 20);
  cudaDeviceSetLimit(cudaLimitStackSize, 4096);
  bump<<<1, 1>>>();
  bump<<<1, 1>>>();
  SHOW(cudaDeviceReset());
  cudaPointerGetAttributes(&attributes, memory);
  printf("still allocated: %d\n", attributes.type != cudaMemoryTypeUnregistered);
  cudaDeviceGetLimit(&stack, cudaLimitStackSize);
  printf("stack %zu\n", stack);
  bump<<<1, 1>>>();
  SHOW(cudaDeviceSynchronize());
  return 0;
}

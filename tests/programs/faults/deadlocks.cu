// Threads that can never go on fail the launch, which says who waits for what.
// only: emu (it would hang a GPU)
#include <cstdio>

__global__ void half_warp(int *out) {
  if (threadIdx.x % 32 < 16) out[threadIdx.x] = __shfl_sync(~0u, threadIdx.x, 0);
  __syncthreads();
}

__global__ void never_set(volatile int *flag) {
  while (threadIdx.x == 33 && *flag == 0) continue;
  __syncthreads();
}

int main() {
  for (int which = 0; which < 2; which++) {
    int *memory;
    cudaMalloc(&memory, 64 * sizeof(int));
    cudaMemset(memory, 0, 64 * sizeof(int));
    if (which == 0) half_warp<<<1, 64>>>(memory);
    if (which == 1) never_set<<<1, 64>>>(memory);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    cudaDeviceReset();
  }
}

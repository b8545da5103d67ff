// Warp 0 spins on a volatile flag until the last warp has filled a shared buffer, and the two
// take turns for several rounds without a barrier.
#include <cstdio>

const int rounds = 6, maxSpins = 1 << 20;
__device__ int gaveUp;

__device__ void waitFor(volatile int *flag, int value) {
  int spins = 0;
  while (*flag < value && spins < maxSpins) spins++;
  if (spins == maxSpins) atomicAdd(&gaveUp, 1);
  __threadfence_block();
}

__device__ void publish(volatile int *flag, int value) {
  __threadfence_block();
  __syncwarp();
  if (threadIdx.x % 32 == 0) *flag = value;
}

__global__ void relay(int *data) {
  __shared__ volatile int buffer[32], produced, consumed;
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32, v = data[lane];
  if (threadIdx.x == 0) produced = 0, consumed = 0;
  __syncthreads();
  if (warp == 0) {
    for (int r = 1; r <= rounds; r++) {
      waitFor(&produced, r);
      v = v * 3 + buffer[31 - lane];
      publish(&consumed, r);
    }
    data[lane] = v;
  } else if (warp == 2) {
    for (int r = 1; r <= rounds; r++) {
      waitFor(&consumed, r - 1);
      buffer[lane] = v * r + r;
      publish(&produced, r);
    }
  }
}

int main() {
  int h[32], failures, *data;
  for (int i = 0; i < 32; i++) h[i] = i * i;
  cudaMalloc(&data, sizeof h);
  cudaMemcpy(data, h, sizeof h, cudaMemcpyHostToDevice);
  relay<<<1, 96>>>(data);
  cudaMemcpy(h, data, sizeof h, cudaMemcpyDeviceToHost);
  cudaMemcpyFromSymbol(&failures, gaveUp, sizeof failures);
  for (int i = 0; i < 32; i++) printf("%d%c", h[i], i % 8 == 7 ? '\n' : ' ');
  printf("gave up %d\n", failures);
  return cudaGetLastError() != cudaSuccess;
}

// Warps pass values round a ring, waiting on an mbarrier in shared memory between rounds.
// flags: -arch=sm_80
#include <cstdio>

const int threads = 96, rounds = 5;

__device__ void arrive_and_wait(unsigned barrier) {
  unsigned long long state;
  asm volatile("mbarrier.arrive.shared.b64 %0, [%1];" : "=l"(state) : "r"(barrier) : "memory");
  for (unsigned over = 0; !over;)
    asm volatile(
        "{ .reg .pred p; mbarrier.test_wait.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
        : "=r"(over)
        : "r"(barrier), "l"(state)
        : "memory");
}

__global__ void rotate(int *out) {
  __shared__ unsigned long long word;
  __shared__ int ring[threads];
  unsigned barrier = __cvta_generic_to_shared(&word);
  if (threadIdx.x == 0)
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(barrier), "r"(threads) : "memory");
  __syncthreads();
  int value = threadIdx.x;
  for (int round = 0; round < rounds; round++) {
    ring[threadIdx.x] = value;
    arrive_and_wait(barrier);
    value = ring[(threadIdx.x + 33) % threads];
    arrive_and_wait(barrier);
  }
  out[threadIdx.x] = value;
}

int main() {
  int *device, host[threads], right = 0;
  cudaMalloc(&device, sizeof host);
  rotate<<<1, threads>>>(device);
  cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
  for (int i = 0; i < threads; i++) right += host[i] == (i + 33 * rounds) % threads;
  printf("%d of %d values went round\n", right, threads);
}

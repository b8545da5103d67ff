// Threads that go past a barrier or a shuffle without touching memory afterwards, and threads that
// only return.
#include "common.h"

__global__ void inside_reduction(int *out) {
  __shared__ int sums[64];
  if (blockIdx.x) return;
  sums[threadIdx.x] = 1;
  __syncthreads();
  for (unsigned half = 32; half; half /= 2) {
    if (threadIdx.x >= half) continue;
    sums[threadIdx.x] += sums[threadIdx.x + half];
    __syncthreads(); // finds: barrier-divergence
  }
  if (threadIdx.x == 0) *out = sums[0];
}

__device__ void put(int *out) { out[threadIdx.x] = 1; }

__global__ void then_a_call(int *out) {
  if (threadIdx.x < 32) __syncthreads(); // finds: barrier-divergence
  put(out);
}

__device__ int from_neighbour(int value) {
  return __shfl_xor_sync(FULL, value, 1); // finds: warp-mask
}

__global__ void shuffle_in_helper(int *out) {
  if (threadIdx.x < 16) from_neighbour(1);
  put(out);
}

__global__ void retiring(int *out) {
  __shared__ int sums[64];
  sums[threadIdx.x] = 1;
  for (unsigned half = 32; half; half /= 2) {
    __syncthreads();
    if (threadIdx.x >= half) return;
    sums[threadIdx.x] += sums[threadIdx.x + half];
  }
  if (threadIdx.x == 0) *out = sums[0];
}

__device__ void wait_and_put(int *out) {
  __syncthreads();
  out[threadIdx.x] = 1;
}

__global__ void returns_between_calls(int *out) {
  wait_and_put(out);
  if (threadIdx.x >= 32) return;
  wait_and_put(out);
}

int main() {
  inside_reduction<<<1, 64>>>(Ints(1));
  then_a_call<<<1, 64>>>(Ints(64));
  shuffle_in_helper<<<1, 32>>>(Ints(32));
  retiring<<<1, 64>>>(Ints(1));
  returns_between_calls<<<1, 64>>>(Ints(64));
}

// Lesson 13: many threads make one sum. Lanes use shuffles, warps use shared memory, and blocks use
// an atomic.
//
// usage: reduction [no-atomic]
#include "check.h"

const int THREADS = 256, WARPS = THREADS / 32;

// A shuffle reads another lane's variable, with no memory or barrier. Each round folds the upper
// half onto the lower, so after five lane 0 has the warp's total.
__device__ int warp_total(int value) {
  // The mask names the lanes that take part: all 32. Each of them must make the call.
  for (int distance = 16; distance > 0; distance /= 2)
    value += __shfl_down_sync(0xffffffff, value, distance);
  return value;
}

__global__ void add_up(const int *values, int n, int *total, bool atomic) {
  __shared__ int warp_totals[WARPS];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int warp = threadIdx.x / 32, lane = threadIdx.x % 32;

  // Threads past the end add zero, and stay for the shuffles and the barrier.
  int sum = warp_total(i < n ? values[i] : 0);
  if (lane == 0) warp_totals[warp] = sum;
  __syncthreads();

  if (warp != 0) return;
  sum = warp_total(lane < WARPS ? warp_totals[lane] : 0);
  if (lane != 0) return;

  // += reads, adds and writes. Two blocks can read the same total, and one's sum is then lost.
  if (atomic)
    atomicAdd(total, sum);
  else
    *total += sum;
}

int main(int argc, char **argv) {
  const bool atomic = !asked_for(argc, argv, "no-atomic");
  const int n = 1000;
  int values[n], total;
  for (int i = 0; i < n; i++) values[i] = i + 1;

  int *device_values, *device_total;
  CHECK(cudaMalloc(&device_values, sizeof values));
  CHECK(cudaMalloc(&device_total, sizeof total));
  CHECK(cudaMemcpy(device_values, values, sizeof values, cudaMemcpyHostToDevice));
  CHECK(cudaMemset(device_total, 0, sizeof total)); // cudaMalloc promises no zeros
  add_up<<<(n + THREADS - 1) / THREADS, THREADS>>>(device_values, n, device_total, atomic);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(&total, device_total, sizeof total, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(device_values));
  CHECK(cudaFree(device_total));

  const int expected = n * (n + 1) / 2;
  printf("1 + 2 + ... + %d is %d, and should be %d\n", n, total, expected);
  return total != expected;
}

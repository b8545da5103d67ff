// Lesson 8: atomics, for when many threads update the same place.
//
// `count++` reads, adds and writes. Two threads can both read 5 and both write 6, and one count is
// lost. atomicAdd does the three steps as one.
//
// Try: replace the first atomicAdd with `block_counts[...]++`, and look at the total.
#include "check.h"

#include <vector>

const int BINS = 13; // two dice make 2 to 12

__global__ void count_throws(const unsigned char *throws, int n, int *counts) {
  // Atomics on one address take turns. So each block counts in its own shared memory, and only the
  // blocks' totals meet in global memory. Shared memory starts with rubbish in it: clear it first.
  __shared__ int block_counts[BINS];
  if (threadIdx.x < BINS) block_counts[threadIdx.x] = 0;
  __syncthreads();

  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    atomicAdd(&block_counts[throws[i]], 1);
  __syncthreads();

  if (threadIdx.x < BINS) atomicAdd(&counts[threadIdx.x], block_counts[threadIdx.x]);
}

int main() {
  // Each of the 36 ways to throw two dice, 100 times over.
  const int n = 3600;
  std::vector<unsigned char> throws(n);
  for (int i = 0; i < n; i++) throws[i] = (i % 6 + 1) + (i / 6 % 6 + 1);

  unsigned char *device_throws;
  int counts[BINS], *device_counts;
  CHECK(cudaMalloc(&device_throws, n));
  CHECK(cudaMalloc(&device_counts, sizeof counts));
  CHECK(cudaMemcpy(device_throws, throws.data(), n, cudaMemcpyHostToDevice));
  CHECK(cudaMemset(device_counts, 0, sizeof counts)); // cudaMalloc promises no zeros either

  count_throws<<<4, 128>>>(device_throws, n, device_counts);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(counts, device_counts, sizeof counts, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(device_throws));
  CHECK(cudaFree(device_counts));

  int total = 0;
  for (int bin = 2; bin < BINS; bin++) {
    printf("%2d: %3d ", bin, counts[bin]);
    for (int i = 0; i < counts[bin]; i += 25) putchar('#');
    putchar('\n');
    total += counts[bin];
  }
  printf("counted %d of %d throws\n", total, n);
  return total != n;
}

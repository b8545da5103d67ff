// Lesson 6: shared memory and barriers. The threads of a block work together on one sum.
//
// Try: remove the __syncthreads in the loop. The answer now depends on which warp runs first.
#include "check.h"

#include <utility>
#include <vector>

const int THREADS = 256; // a power of two, since the loop halves it

__global__ void sum_blocks(const int *values, int n, int *sums) {
  // Each block has its own copy of this array, which all of its threads can see.
  __shared__ int partial[THREADS];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + t;

  // Threads past the end add zero, and stay: every thread has to reach the barriers.
  partial[t] = i < n ? values[i] : 0;
  // No thread passes a barrier until the whole block has reached it.
  __syncthreads();

  // Fold the upper half onto the lower: 256 numbers become 128, 64, ... and 1, in eight steps.
  for (int half = THREADS / 2; half > 0; half /= 2) {
    if (t < half) partial[t] += partial[t + half];
    __syncthreads(); // outside the `if`, or only some threads would reach it
  }
  if (t == 0) sums[blockIdx.x] = partial[0];
}

int main() {
  int n = 10000;
  std::vector<int> values(n);
  for (int i = 0; i < n; i++) values[i] = i + 1;
  const int expected = n * (n + 1) / 2;

  int *input, *output;
  CHECK(cudaMalloc(&input, n * sizeof(int)));
  CHECK(cudaMalloc(&output, n * sizeof(int)));
  CHECK(cudaMemcpy(input, values.data(), n * sizeof(int), cudaMemcpyHostToDevice));

  // Blocks cannot wait for each other, so another launch adds up the blocks' sums.
  while (n > 1) {
    int blocks = (n + THREADS - 1) / THREADS;
    sum_blocks<<<blocks, THREADS>>>(input, n, output);
    CHECK(cudaGetLastError());
    printf("%d numbers become %d\n", n, blocks);
    std::swap(input, output);
    n = blocks;
  }

  int sum;
  CHECK(cudaMemcpy(&sum, input, sizeof sum, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(input));
  CHECK(cudaFree(output));
  printf("the sum is %d, and should be %d\n", sum, expected);
  return sum != expected;
}

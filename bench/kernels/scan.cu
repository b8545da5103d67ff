// Running totals within each block, by doubling: shifted reads of shared memory between barriers.
#include "../benchmark.h"

#define BLOCK 256

__global__ void scan(int n, const int *in, int *out, int *block_totals) {
  __shared__ int totals[BLOCK];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  totals[t] = i < n ? in[i] : 0;
  __syncthreads();
  for (int offset = 1; offset < BLOCK; offset *= 2) {
    int earlier = t >= offset ? totals[t - offset] : 0;
    __syncthreads();
    totals[t] += earlier;
    __syncthreads();
  }
  if (i < n) out[i] = totals[t];
  if (t == BLOCK - 1) block_totals[blockIdx.x] = totals[t];
}

BENCHMARK(scan) {
  const int n = b->is_small ? 1 << 14 : scaled(b, 1 << 22, 1, BLOCK);
  b->block = dim3(BLOCK);
  b->grid = dim3(n / BLOCK);
  b->bytes_read = 4.0 * n;
  b->bytes_written = 4.0 * n + 4.0 * n / BLOCK;
  pass_number(b, ELEMENT_INT, n);
  pass_random(b, ELEMENT_INT, n, 0, 100);
  pass_zeros(b, ELEMENT_INT, n);
  pass_zeros(b, ELEMENT_INT, n / BLOCK);
}

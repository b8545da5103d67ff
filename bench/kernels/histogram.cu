// A histogram of bytes, counted per block and then merged: shared and global atomics.
#include "../benchmark.h"

#define BINS 256

__global__ void histogram(int n, const unsigned char *values, int *bins) {
  __shared__ int block_bins[BINS];
  block_bins[threadIdx.x] = 0;
  __syncthreads();
  int stride = gridDim.x * blockDim.x;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride)
    atomicAdd(&block_bins[values[i]], 1);
  __syncthreads();
  atomicAdd(&bins[threadIdx.x], block_bins[threadIdx.x]);
}

BENCHMARK(histogram) {
  const int n = b->is_small ? 1 << 17 : scaled(b, 1 << 23, 1, BINS * 16);
  b->block = dim3(BINS);
  b->grid = dim3(n / BINS / 16);
  b->bytes_read = n;
  b->bytes_written = 4 * BINS;
  pass_number(b, ELEMENT_INT, n);
  pass_random(b, ELEMENT_BYTE, n, 0, BINS);
  pass_zeros(b, ELEMENT_INT, BINS);
}

// A sum for each block by warp shuffles, with one barrier.
#include "../benchmark.h"

#define BLOCK 256

__device__ float warp_sum(float value) {
  for (int offset = 16; offset > 0; offset /= 2) value += __shfl_down_sync(~0U, value, offset);
  return value;
}

__global__ void shuffle_reduce(int n, const float *in, float *sums) {
  __shared__ float warp_sums[BLOCK / 32];
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = warp_sum(i < n ? in[i] : 0);
  if (lane == 0) warp_sums[warp] = sum;
  __syncthreads();
  if (warp == 0) {
    sum = warp_sum(lane < BLOCK / 32 ? warp_sums[lane] : 0);
    if (lane == 0) sums[blockIdx.x] = sum;
  }
}

BENCHMARK(shuffle_reduce) {
  const int n = b->is_small ? 1 << 15 : scaled(b, 1 << 23, 1, BLOCK);
  b->block = dim3(BLOCK);
  b->grid = dim3(n / BLOCK);
  b->bytes_read = 4.0 * n;
  b->bytes_written = 4.0 * n / BLOCK;
  b->float_operations = n;
  pass_number(b, ELEMENT_INT, n);
  pass_random(b, ELEMENT_FLOAT, n, 0, 1);
  pass_zeros(b, ELEMENT_FLOAT, n / BLOCK);
}

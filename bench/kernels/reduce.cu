// A tree sum in shared memory: many barriers, and ever fewer active threads.
#include "../benchmark.h"

#define BLOCK 256

__global__ void reduce(int n, const float *in, float *sums) {
  __shared__ float partial[BLOCK];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  partial[t] = i < n ? in[i] : 0;
  __syncthreads();
  for (int stride = blockDim.x / 2; stride > 0; stride /= 2) {
    if (t < stride) partial[t] += partial[t + stride];
    __syncthreads();
  }
  if (t == 0) sums[blockIdx.x] = partial[0];
}

BENCHMARK(reduce) {
  const int n = b->is_small ? 1 << 15 : scaled(b, 1 << 21, 1, BLOCK);
  b->block = dim3(BLOCK);
  b->grid = dim3(n / BLOCK);
  b->bytes_read = 4.0 * n;
  b->bytes_written = 4.0 * n / BLOCK;
  b->float_operations = n;
  pass_number(b, ELEMENT_INT, n);
  pass_random(b, ELEMENT_FLOAT, n, 0, 1);
  pass_zeros(b, ELEMENT_FLOAT, n / BLOCK);
}

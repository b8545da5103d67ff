// The softmax of each row, a block to a row: two tree reductions, exponentials and a division.
#include "../benchmark.h"

#define BLOCK 256

__global__ void softmax(int width, const float *in, float *out) {
  __shared__ float partial[BLOCK];
  int t = threadIdx.x;
  in += blockIdx.x * width;
  out += blockIdx.x * width;

  float largest = -INFINITY;
  for (int i = t; i < width; i += BLOCK) largest = fmaxf(largest, in[i]);
  partial[t] = largest;
  __syncthreads();
  for (int stride = BLOCK / 2; stride > 0; stride /= 2) {
    if (t < stride) partial[t] = fmaxf(partial[t], partial[t + stride]);
    __syncthreads();
  }
  largest = partial[0];
  __syncthreads();

  float sum = 0;
  for (int i = t; i < width; i += BLOCK) {
    float weight = expf(in[i] - largest);
    out[i] = weight;
    sum += weight;
  }
  partial[t] = sum;
  __syncthreads();
  for (int stride = BLOCK / 2; stride > 0; stride /= 2) {
    if (t < stride) partial[t] += partial[t + stride];
    __syncthreads();
  }
  sum = partial[0];

  for (int i = t; i < width; i += BLOCK) out[i] /= sum;
}

BENCHMARK(softmax) {
  const int rows = b->is_small ? 16 : scaled(b, 4096, 1, 1), width = 1024, elements = rows * width;
  b->block = dim3(BLOCK);
  b->grid = dim3(rows);
  b->bytes_read = b->bytes_written = 4.0 * elements;
  b->float_operations = 5.0 * elements;
  pass_number(b, ELEMENT_INT, width);
  pass_random(b, ELEMENT_FLOAT, elements, -5, 5);
  pass_zeros(b, ELEMENT_FLOAT, elements);
}

// A matrix product through 16 by 16 tiles: shared memory, barriers and a 2D block.
#include "../benchmark.h"

#define TILE 16

__global__ void sgemm(int n, const float *a, const float *b, float *c) {
  __shared__ float tile_a[TILE][TILE], tile_b[TILE][TILE];
  int tx = threadIdx.x, ty = threadIdx.y;
  int row = blockIdx.y * TILE + ty, column = blockIdx.x * TILE + tx;
  float sum = 0;
  for (int start = 0; start < n; start += TILE) {
    tile_a[ty][tx] = a[row * n + start + tx];
    tile_b[ty][tx] = b[(start + ty) * n + column];
    __syncthreads();
    for (int k = 0; k < TILE; k++) sum += tile_a[ty][k] * tile_b[k][tx];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

BENCHMARK(sgemm) {
  const int n = b->is_small ? 64 : scaled(b, 256, 3, TILE), elements = n * n;
  b->block = dim3(TILE, TILE);
  b->grid = dim3(n / TILE, n / TILE);
  b->bytes_read = 8.0 * elements;
  b->bytes_written = 4.0 * elements;
  b->float_operations = 2.0 * n * elements;
  pass_number(b, ELEMENT_INT, n);
  pass_random(b, ELEMENT_FLOAT, elements, -1, 1);
  pass_random(b, ELEMENT_FLOAT, elements, -1, 1);
  pass_zeros(b, ELEMENT_FLOAT, elements);
}

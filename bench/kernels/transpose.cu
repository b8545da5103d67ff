// A transpose through padded 32 by 32 tiles: shared memory written by rows and read by columns.
#include "../benchmark.h"

#define TILE_SIDE 32
#define BLOCK_ROWS 8

__global__ void transpose(int width, int height, const float *in, float *out) {
  __shared__ float tile[TILE_SIDE][TILE_SIDE + 1];
  int tx = threadIdx.x, ty = threadIdx.y;
  int left = blockIdx.x * TILE_SIDE, top = blockIdx.y * TILE_SIDE;
  for (int j = 0; j < TILE_SIDE; j += BLOCK_ROWS)
    if (left + tx < width && top + ty + j < height)
      tile[ty + j][tx] = in[(top + ty + j) * width + left + tx];
  __syncthreads();
  for (int j = 0; j < TILE_SIDE; j += BLOCK_ROWS)
    if (top + tx < height && left + ty + j < width)
      out[(left + ty + j) * height + top + tx] = tile[tx][ty + j];
}

BENCHMARK(transpose) {
  const int side = b->is_small ? 256 : scaled(b, 4096, 2, TILE_SIDE), elements = side * side;
  b->block = dim3(TILE_SIDE, BLOCK_ROWS);
  b->grid = dim3(side / TILE_SIDE, side / TILE_SIDE);
  b->bytes_read = b->bytes_written = 4.0 * elements;
  pass_number(b, ELEMENT_INT, side);
  pass_number(b, ELEMENT_INT, side);
  pass_random(b, ELEMENT_FLOAT, elements, 0, 1);
  pass_zeros(b, ELEMENT_FLOAT, elements);
}

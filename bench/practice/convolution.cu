// A 3 by 3 convolution. Each block of 18 by 18 threads loads a tile with its halo, and the first
// 16 by 16 of them compute.
#include "../practice.h"

namespace convolution {

constexpr int RADIUS = 1, MASK = 2 * RADIUS + 1, TILE = 16, BLOCK = TILE + 2 * RADIUS;

__constant__ float weights[MASK][MASK];

__global__ void convolve(const float *in, float *out, int width, int height) {
  __shared__ float tile[BLOCK][BLOCK];
  int tx = threadIdx.x, ty = threadIdx.y;
  int x = blockIdx.x * TILE + tx, y = blockIdx.y * TILE + ty;
  int from_x = x - RADIUS, from_y = y - RADIUS;
  if (from_x >= 0 && from_x < width && from_y >= 0 && from_y < height)
    tile[ty][tx] = in[from_y * width + from_x];
  else
    tile[ty][tx] = 0;
  __syncthreads();

  if (tx < TILE && ty < TILE && x < width && y < height) {
    float sum = 0;
    for (int i = 0; i < MASK; i++)
      for (int j = 0; j < MASK; j++) sum += weights[i][j] * tile[ty + i][tx + j];
    out[y * width + x] = sum;
  }
}

void run(int width, int height, const float *mask, const float *in, float *out) {
  cudaMemcpyToSymbol(weights, mask, sizeof weights, 0, cudaMemcpyDeviceToDevice);
  dim3 grid(blocks_for(width, TILE), blocks_for(height, TILE));
  convolve<<<grid, dim3(BLOCK, BLOCK)>>>(in, out, width, height);
}

PRACTICE(convolution) {
  const int width = b->is_small ? 100 : 3000, height = b->is_small ? 50 : 2000;
  pass_number(b, ELEMENT_INT, width);
  pass_number(b, ELEMENT_INT, height);
  pass_random(b, ELEMENT_FLOAT, MASK * MASK, -1, 1);
  pass_random(b, ELEMENT_FLOAT, width * height, 0, 1);
  pass_zeros(b, ELEMENT_FLOAT, width * height);
}

} // namespace convolution

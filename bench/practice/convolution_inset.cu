// A 3 by 3 convolution. Each block of 16 by 16 threads loads a tile, and the inner 14 by 14
// compute. The idle threads on the rim would index the tile at -1.
#include "../practice.h"

namespace convolution_inset {

constexpr int BLOCK = 16, INNER = BLOCK - 2;

__global__ void convolve(const float *__restrict__ in, const float *__restrict__ mask,
                         float *__restrict__ out, int width, int height) {
  __shared__ float tile[BLOCK][BLOCK];
  int tx = threadIdx.x, ty = threadIdx.y;
  int x = blockIdx.x * INNER + tx - 1, y = blockIdx.y * INNER + ty - 1;
  bool is_inside = x >= 0 && x < width && y >= 0 && y < height;
  tile[ty][tx] = is_inside ? in[y * width + x] : 0;
  __syncthreads();

  if (is_inside && tx >= 1 && tx <= INNER && ty >= 1 && ty <= INNER) {
    float sum = 0;
    for (int i = 0; i < 3; i++)
      for (int j = 0; j < 3; j++) sum += mask[i * 3 + j] * tile[ty - 1 + i][tx - 1 + j];
    out[y * width + x] = sum;
  }
}

void run(int width, int height, const float *mask, const float *in, float *out) {
  dim3 grid(blocks_for(width, INNER), blocks_for(height, INNER));
  convolve<<<grid, dim3(BLOCK, BLOCK)>>>(in, mask, out, width, height);
}

PRACTICE(convolution_inset) {
  const int width = b->is_small ? 100 : 3000, height = b->is_small ? 50 : 2000;
  b->twin = "convolution";
  pass_number(b, ELEMENT_INT, width);
  pass_number(b, ELEMENT_INT, height);
  pass_random(b, ELEMENT_FLOAT, 9, -1, 1);
  pass_random(b, ELEMENT_FLOAT, width * height, 0, 1);
  pass_zeros(b, ELEMENT_FLOAT, width * height);
}

} // namespace convolution_inset

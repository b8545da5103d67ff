// One five-point Jacobi step on a 2D grid: index arithmetic, and warps that span two rows.
#include "../benchmark.h"

__global__ void stencil(int width, int height, const float *in, float *out) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x > 0 && x < width - 1 && y > 0 && y < height - 1) {
    int i = y * width + x;
    out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - width] + in[i + width]);
  }
}

BENCHMARK(stencil) {
  const int side = b->is_small ? 256 : scaled(b, 7680, 2, 16), elements = side * side;
  b->block = dim3(16, 16);
  b->grid = dim3(side / 16, side / 16);
  const double inner = (side - 2.0) * (side - 2.0);
  b->bytes_read = 4.0 * elements;
  b->bytes_written = 4 * inner;
  b->float_operations = 5 * inner;
  pass_number(b, ELEMENT_INT, side);
  pass_number(b, ELEMENT_INT, side);
  pass_random(b, ELEMENT_FLOAT, elements, 0, 1);
  pass_zeros(b, ELEMENT_FLOAT, elements);
}

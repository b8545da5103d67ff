// Escape times of the Mandelbrot set: a loop that each thread leaves at a different time.
#include "../benchmark.h"

__global__ void mandelbrot(int width, int height, int limit, int *counts) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  float c_re = -2.0f + 3.0f * x / width, c_im = -1.5f + 3.0f * y / height;
  float re = 0, im = 0;
  int count = 0;
  while (count < limit && re * re + im * im <= 4.0f) {
    float next_re = re * re - im * im + c_re;
    im = 2.0f * re * im + c_im;
    re = next_re;
    count++;
  }
  counts[y * width + x] = count;
}

BENCHMARK(mandelbrot) {
  const int side = b->is_small ? 64 : scaled(b, 640, 2, 16), pixels = side * side;
  b->block = dim3(16, 16);
  b->grid = dim3(side / 16, side / 16);
  b->outliers = 0.005; // on the set's edge, the count depends on which products are fused
  b->bytes_written = 4.0 * pixels;
  const double mean_count = 47.6; // of this region, with this limit
  b->float_operations = 8 * mean_count * pixels;
  pass_number(b, ELEMENT_INT, side);
  pass_number(b, ELEMENT_INT, side);
  pass_number(b, ELEMENT_INT, 256);
  pass_zeros(b, ELEMENT_INT, pixels);
}

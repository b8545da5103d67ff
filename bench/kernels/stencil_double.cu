// One seven-point step of heat flow in a cube: double precision, and a 3D block.
#include "../benchmark.h"

__global__ void stencil_double(int n, double rate, const double *in, double *out) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  int z = blockIdx.z * blockDim.z + threadIdx.z;
  if (x > 0 && x < n - 1 && y > 0 && y < n - 1 && z > 0 && z < n - 1) {
    int i = (z * n + y) * n + x;
    double around = in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n];
    out[i] = in[i] + rate * (around - 6.0 * in[i]);
  }
}

BENCHMARK(stencil_double) {
  const int n = b->is_small ? 32 : scaled(b, 256, 3, 32), elements = n * n * n;
  const double inner = (n - 2.0) * (n - 2.0) * (n - 2.0);
  b->block = dim3(32, 4, 2);
  b->grid = dim3(n / 32, n / 4, n / 2);
  b->bytes_read = 8.0 * elements;
  b->bytes_written = 8 * inner;
  b->double_operations = 9 * inner;
  pass_number(b, ELEMENT_INT, n);
  pass_number(b, ELEMENT_DOUBLE, 0.1);
  pass_random(b, ELEMENT_DOUBLE, elements, 0, 1);
  pass_zeros(b, ELEMENT_DOUBLE, elements);
}

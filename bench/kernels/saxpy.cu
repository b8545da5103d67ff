// y = a * x + y: almost nothing but memory traffic.
#include "../benchmark.h"

__global__ void saxpy(int n, float a, const float *x, float *y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}

BENCHMARK(saxpy) {
  const int n = b->is_small ? 1 << 17 : scaled(b, 1 << 26, 1, 256);
  b->block = dim3(256);
  b->grid = dim3(n / 256);
  b->bytes_read = 8.0 * n;
  b->bytes_written = 4.0 * n;
  b->float_operations = 2.0 * n;
  pass_number(b, ELEMENT_INT, n);
  pass_number(b, ELEMENT_FLOAT, 0.5);
  pass_random(b, ELEMENT_FLOAT, n, -1, 1);
  pass_random(b, ELEMENT_FLOAT, n, -1, 1);
}

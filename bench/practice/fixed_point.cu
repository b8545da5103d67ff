// Each thread iterates a map of sin and cos in double precision, so each call waits for the last.
#include "../practice.h"

namespace fixed_point {

__global__ void iterate(int n, int rounds, const double *start, double *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  double x = start[i];
  for (int round = 0; round < rounds; round++) x = start[i] + 0.5 * sin(x) + 0.2 * cos(2 * x);
  out[i] = x;
}

void run(int n, int rounds, const double *start, double *out) {
  iterate<<<blocks_for(n, 256), 256>>>(n, rounds, start, out);
}

PRACTICE(fixed_point) {
  const int n = b->is_small ? 256 : 50000;
  b->tolerance = 1e-10;
  pass_number(b, ELEMENT_INT, n);
  pass_number(b, ELEMENT_INT, 40);
  pass_random(b, ELEMENT_DOUBLE, n, -3, 3);
  pass_zeros(b, ELEMENT_DOUBLE, n);
}

} // namespace fixed_point

// Particles deposit their charges in a small table, with float atomicAdd at scattered places.
#include "../practice.h"

namespace float_atomics {

__global__ void deposit(int n, int cells, const float *position, const float *charge,
                        float *table) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&table[(int)(position[i] * cells)], charge[i]);
}

void run(int n, int cells, const float *position, const float *charge, float *table) {
  cudaMemset(table, 0, cells * sizeof *table);
  deposit<<<blocks_for(n, 256), 256>>>(n, cells, position, charge, table);
}

PRACTICE(float_atomics) {
  const int n = b->is_small ? 1000 : 6000000, cells = 100;
  pass_number(b, ELEMENT_INT, n);
  pass_number(b, ELEMENT_INT, cells);
  pass_random(b, ELEMENT_FLOAT, n, 0, 0.9999);
  pass_random(b, ELEMENT_FLOAT, n, -1, 1);
  pass_zeros(b, ELEMENT_FLOAT, cells);
}

} // namespace float_atomics

// Rounds of integer mixing, in which threads trade values through a function that has barriers and
// is not inlined.
#include "../practice.h"

namespace called_barrier {

constexpr int BLOCK = 64;

__device__ __noinline__ unsigned from_opposite(unsigned value) {
  __shared__ unsigned offered[BLOCK];
  offered[threadIdx.x] = value;
  __syncthreads();
  unsigned taken = offered[BLOCK - 1 - threadIdx.x];
  __syncthreads();
  return taken;
}

__global__ void stir(int rounds, const unsigned *in, unsigned *out) {
  int i = blockIdx.x * BLOCK + threadIdx.x;
  unsigned value = in[i];
  for (int round = 0; round < rounds; round++)
    value = value * 9 + from_opposite(value >> 3 ^ round);
  out[i] = value;
}

void run(int n, int rounds, const unsigned *in, unsigned *out) {
  stir<<<n / BLOCK, BLOCK>>>(rounds, in, out);
}

PRACTICE(called_barrier) {
  const int n = BLOCK * (b->is_small ? 2 : 512);
  pass_number(b, ELEMENT_INT, n);
  pass_number(b, ELEMENT_INT, b->is_small ? 10 : 1000);
  pass_random(b, ELEMENT_INT, n, 0, 1 << 24);
  pass_zeros(b, ELEMENT_INT, n);
}

} // namespace called_barrier

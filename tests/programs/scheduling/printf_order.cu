// Output comes in block and thread order, however long each thread takes to get there.
// only: emu (a GPU prints in any order)
// env: CUEMU_THREADS=4
#include <cstdio>

__global__ void slow_first(unsigned rounds) {
  unsigned state = 1, id = blockIdx.x * blockDim.x + threadIdx.x;
  for (unsigned i = 0; i < rounds / (id + 1); i++) state = (state * state + i) | 1;
  if (threadIdx.x % 31 == 0 && state) printf("%u.%u ", blockIdx.x, threadIdx.x);
}

int main() {
  slow_first<<<3, 64>>>(400000);
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}

// Spellings that nvcc accepts and clang does not, until cuemu-cc has rewritten them.
// clang-format off
#include <cinttypes>
#include <cstdio>

#include "parts/spaced_launch.cuh"

#define ON(threads) << <1, threads >> >

template <int N> struct Size { static const int value = N; };

__global__ void lanes() {
  __shared__ alignas(64) unsigned seen[4];
  unsigned lane;
  asm("mov.u32 %0, %laneid;" : "=r"(lane));
  seen[threadIdx.x] = lane;
  __syncthreads();
  if (threadIdx.x == 0) printf("lanes %u %u, offset %d\n", seen[1], seen[3], (int)((size_t)seen % 64));
}

int main() {
  launch_from_header();
  report<< <1, 16 >> 2 >> >('s');
  report<< <1,
             Size<Size<3>::value>::value >> >('t');
  report ON(5)('m');
  lanes<<<1, 4>>>();
  cudaDeviceSynchronize();

  int wide = 7;
  char narrowed[] = {wide};
  printf("%"PRIu64" << <kept>> > on line %d\n", (uint64_t)narrowed[0], __LINE__);
}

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

#ifdef __NVCC__
#define ON_DEVICE __device__
#endif

struct Counter {
  ON_DEVICE int next(int value);
};
int Counter::next(int value) { return value + 1; }

__global__ void shapes() {
  extern __shared__ int sized[2];
  __device__ __shared__ int last;
  sized[1] = gridDim.y;
  last = blockDim.y;
  if (blockIdx.y + threadIdx.y == 0) printf("shape %d %d\n", sized[1], Counter().next(last));
}

static void print(int value) { printf("cleared %d\n", value); }
// No kernel calls these, so they may use the host's functions.
__host__ __device__ void say(int value) { print(value); }
__host__ __device__ void say_sum(int a, int b) {
  say(a + b);
}
__host__ __device__ void say_ends(const int *values, int count) {
  say_sum(values[0], values[count - 1]);
}

int main(int count, char **) {
  launch_from_header();
  report<< <1, 16 >> 2 >> >('s');
  report<< <1,
             Size<Size<3>::value>::value >> >('t');
  report ON(5)('m');
  lanes<<<1, 4>>>();
  shapes<<<{1, 2}, {1, 3}>>>();
  cudaDeviceSynchronize();

  for (int round = 0; round < 2; round++) {
    int values[count + 2] = {0};
    say_ends(values, count + 2);
    values[0] = values[count + 1] = 9;
  }

  int wide = 7;
  char narrowed[] = {wide};
  printf("%"PRIu64" << <kept>> > on line %d\n", (uint64_t)narrowed[0], __LINE__);
}

// A NaN that arithmetic made has the GPU's bits wherever a shuffle takes it.
#include <cmath>
#include <cstdio>

__device__ float seen[32];

__global__ void summed(float infinity) {
  float nan = infinity - infinity * (threadIdx.x + 1);
  seen[threadIdx.x] = threadIdx.x + __shfl_xor_sync(~0U, nan, 1);
}

__global__ void stored(float infinity) {
  seen[threadIdx.x] = __shfl_xor_sync(~0U, infinity - infinity * (threadIdx.x + 1), 1);
}

// The odd lanes store what the even lanes give to another shuffle.
__global__ void crossed(float infinity) {
  float nan = infinity - infinity * (threadIdx.x + 1);
  if (threadIdx.x % 2)
    seen[threadIdx.x] = __shfl_xor_sync(~0U, 1.0F, 1);
  else
    seen[threadIdx.x] = nan * __shfl_xor_sync(~0U, nan, 1);
}

void run(const char *name, void (*kernel)(float)) {
  unsigned bits[32], all_bits = ~0U, any_bits = 0;
  kernel<<<1, 32>>>(INFINITY);
  cudaMemcpyFromSymbol(bits, seen, sizeof bits);
  for (unsigned lane : bits) all_bits &= lane, any_bits |= lane;
  printf("%s: %08x %08x\n", name, all_bits, any_bits);
}

int main() {
  run("summed", summed);
  run("stored", stored);
  run("crossed", crossed);
}

// The fma that nvcc's expf rounds down is rewritten when its factors are constants. Here it is set
// against the same one with factors that are not, and so are trip counts, which compiled
// code guesses to be the same in a whole warp.
#include <cstdio>

__device__ float floored(float x, float factor, float shift) {
  float fraction, sum;
  asm("cvt.sat.f32.f32 %0, %1;" : "=f"(fraction) : "f"(x));
  asm("fma.rm.f32 %0, %1, %2, %3;" : "=f"(sum) : "f"(fraction), "f"(factor), "f"(shift));
  return sum;
}

__global__ void compare(float factor, float shift, int width, int *wrong) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  // The neighbours of each multiple of 1/504, where the product is whole or a half.
  float x = __int_as_float(__float_as_int((i / 8 - 4) / 504.0F) + i % 8 - 4);
  if (floored(x, 252, 12582913) != floored(x, factor, shift)) atomicAdd(wrong, 1);

  volatile int opaque = i;
  unsigned left = width + ~i, same = width + ~opaque;
  if (left >> 8 != same >> 8 || left / blockDim.x != same / blockDim.x) atomicAdd(wrong + 1, 1);
}

int main() {
  int *wrong, found[2];
  cudaMalloc(&wrong, sizeof found);
  cudaMemset(wrong, 0, sizeof found);
  compare<<<32, 128>>>(252, 12582913, 3001, wrong);
  cudaMemcpy(found, wrong, sizeof found, cudaMemcpyDeviceToHost);
  printf("%d %d\n", found[0], found[1]);
  cudaFree(wrong);
}

// nvcc only declares warpSize, so a program may define it as a constant.
#include <cstdio>

constexpr int warpSize = 32;

__global__ void show() {
  __shared__ int lanes[warpSize];
  lanes[threadIdx.x] = __shfl_xor_sync(~0U, (int)threadIdx.x, warpSize - 1);
  if (threadIdx.x == 0) printf("%d of %d\n", lanes[0], warpSize);
}

int main() {
  show<<<1, warpSize>>>();
  return cudaDeviceSynchronize();
}

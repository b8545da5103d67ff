// An unsigned index of -1 wraps to just before a shared array, and with no halo that is an overrun.
// only: emu (it strays)
#include <cstdio>

__global__ void shift() {
  __shared__ int tile[32];
  tile[threadIdx.x] = (int)threadIdx.x + 1;
  __syncthreads();
  int left = tile[threadIdx.x - 1];
  if (threadIdx.x < 2) printf("%d\n", left);
}

int main() {
  shift<<<1, 32>>>();
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}

// env: CUEMU_TIMEOUT=0.2
// only: emu (it never ends)
// A wait on a flag that is not volatile never ends on a GPU, so it must not be deleted here.
#include <cstdio>

__device__ int flag, passed;

__global__ void wait() {
  while (flag == 0) {
  }
  passed = 1;
}

int main() {
  wait<<<1, 1>>>();
  puts(cudaGetErrorName(cudaDeviceSynchronize()));
}

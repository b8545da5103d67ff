// only: emu (it would hang a GPU)
// env: CUEMU_TIMEOUT=0.2
#include <cstdio>

__device__ volatile unsigned long long counter = 1;

__global__ void count_for_ever() {
  while (counter) counter = counter + 1;
}

int main() {
  count_for_ever<<<1, 1>>>();
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}

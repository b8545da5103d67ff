// flags: -rdc=true separate/counter.cu
// A kernel uses a function and a variable of another file.
#include "show.h"

extern __device__ int counter;
__device__ int next();
__constant__ int bonus;

__global__ void step() {
  int value = next();
  printf("%d %d\n", value + bonus, counter);
}

int main() {
  int hundred = 100;
  SHOW(cudaMemcpyToSymbol(bonus, &hundred, sizeof hundred));
  step<<<1, 1>>>();
  step<<<1, 1>>>();
  SHOW(cudaDeviceSynchronize());
  return 0;
}

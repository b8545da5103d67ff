// only: clang (nvcc's optimiser makes a trap of the store)
// A store through a pointer that the compiler knows to be null faults, and is not just deleted.
#include <cstdio>

__global__ void store() {
  int *nowhere = nullptr;
  *nowhere = 1;
}

int main() {
  store<<<1, 1>>>();
  puts(cudaGetErrorName(cudaDeviceSynchronize()));
}

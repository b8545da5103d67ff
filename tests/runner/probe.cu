// Succeeds if its front end and backend are usable, and prints the compilers' versions.
#include <cstdio>

__global__ void probe() {}

int main() {
  printf("%s %d.%d.%d\n", __VERSION__, __CUDACC_VER_MAJOR__, __CUDACC_VER_MINOR__,
         __CUDACC_VER_BUILD__);
  probe<<<1, 1>>>();
  return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}

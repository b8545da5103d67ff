// Succeeds if its front end and backend are usable, and prints the compilers' versions.
#include <cstdio>

int main() {
  printf("%s %d.%d.%d\n", __VERSION__, __CUDACC_VER_MAJOR__, __CUDACC_VER_MINOR__,
         __CUDACC_VER_BUILD__);
  return cudaFree(nullptr) == cudaSuccess ? 0 : 1;
}

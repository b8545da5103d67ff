// A plain char is signed on the host and on the device, on ARM as on x86.
// only: clang (nvcc follows the host)
#include <cstdio>

__global__ void show(char letter) { printf("device %d\n", letter); }

int main() {
  const char letter = '\xe9';
  printf("host %d\n", letter);
  show<<<1, 1>>>(letter);
  return cudaDeviceSynchronize();
}

// An instruction that the emulator lacks stops its own kernel, and no other.
// only: clang (ptxas rejects it)
// status: 66
#include <cstdio>

__global__ void odd(int *out) { asm volatile("frobnicate.u32 %0;" : "=r"(*out)); }
__global__ void ordinary() { printf("ordinary\n"); }

int main() {
  odd<<<1, 1>>>(nullptr);
  printf("%s\n", cudaGetErrorName(cudaGetLastError()));
  ordinary<<<1, 1>>>();
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}

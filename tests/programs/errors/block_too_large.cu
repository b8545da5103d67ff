// A refused launch is explained at its line, and again at exit since the program never checks.
#include <cstdio>

__global__ void fill(int *out) { *out = 1; }

int main() {
  int *out;
  cudaMalloc(&out, sizeof(int));
  fill<<<1, dim3(64, 32)>>>(out);
  cudaDeviceSynchronize();
  printf("done\n");
}

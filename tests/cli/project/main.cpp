// For the host compiler. Its memory must be the same runtime's that runs the kernel.
#include <cstdio>
#include <cuda_runtime.h>

void fill_with_squares(int *values, int count);

int main() {
  int *values, copy[4];
  cudaMalloc(&values, sizeof copy);
  fill_with_squares(values, 4);
  if (cudaMemcpy(copy, values, sizeof copy, cudaMemcpyDeviceToHost) != cudaSuccess) return 1;
  std::printf("%d %d %d %d\n", copy[0], copy[1], copy[2], copy[3]);
  return cudaFree(values);
}

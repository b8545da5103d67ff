// Clearing takes effect however the memory came to be written.
#include "show.h"

__global__ void store(int *p) { *p = 7; }

int main() {
  int *p[3], seven = 7;
  for (int *&each : p) cudaMalloc(&each, 1 << 20);
  cudaMemcpy(p[0], &seven, sizeof seven, cudaMemcpyHostToDevice);
  cudaMemset(p[1], 7, sizeof(int));
  for (int i = 0; i < 3; i++) {
    if (i == 2) store<<<1, 1>>>(p[i]);
    cudaMemset(p[i], 0, 1 << 20);
    printf("%d\n", fetch(p[i]));
  }

  cudaPitchedPtr volume;
  cudaMalloc3D(&volume, make_cudaExtent(8, 2, 2));
  cudaMemset3D(volume, 1, make_cudaExtent(8, 2, 2));
  SHOW(cudaMemset3DAsync(volume, 0, make_cudaExtent(4, 1, 2)));
  for (int row = 0; row < 4; row++)
    printf("%016llx\n", fetch((unsigned long long *)((char *)volume.ptr + row * volume.pitch)));
  return 0;
}

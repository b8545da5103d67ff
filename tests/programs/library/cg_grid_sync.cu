// A cooperative launch of four blocks that exchange values across the grid at every grid.sync().
#include <cooperative_groups.h>
#include <cstdio>
namespace cg = cooperative_groups;

const int blocks = 4, threads = 64, n = blocks * threads;

__global__ void stir(unsigned *a, unsigned *b, int steps) {
  cg::grid_group grid = cg::this_grid();
  if (!grid.is_valid()) return;
  unsigned t = grid.thread_rank(), size = grid.size();
  for (int s = 0; s < steps; s++) {
    b[t] = a[size - 1 - t] * 3 + a[(t + 100) % size] + s;
    grid.sync();
    unsigned *previous = a;
    a = b, b = previous;
  }
}

int main() {
  unsigned h[n], *a, *b;
  for (int i = 0; i < n; i++) h[i] = i * i;
  cudaMalloc(&a, sizeof h);
  cudaMalloc(&b, sizeof h);
  cudaMemcpy(a, h, sizeof h, cudaMemcpyHostToDevice);
  for (int steps : {2, 10}) {
    void *args[] = {&a, &b, &steps};
    cudaError_t status = cudaLaunchCooperativeKernel((void *)stir, blocks, threads, args);
    cudaMemcpy(h, a, sizeof h, cudaMemcpyDeviceToHost);
    unsigned hash = 2166136261u;
    for (unsigned v : h) hash = (hash ^ v ^ hash >> 15) * 16777619;
    printf("%s, %d steps: %u %u %u hash %08x\n", cudaGetErrorName(status), steps, h[0], h[130],
           h[n - 1], hash);
  }
  return cudaGetLastError() != cudaSuccess;
}

// env: CUEMU_DEVICE=h100
// only: emu (the answers are one card's)
// Blocks on a multiprocessor, as threads and shared memory limit them. The answers are those of
// sm_90.
#include "show.h"

__global__ void small(int *out) { *out = 1; }

int main() {
  cudaFuncSetAttribute(small, cudaFuncAttributeMaxDynamicSharedMemorySize, 200 << 10);
  for (int threads : {1, 64, 100, 256, 700, 1024})
    for (int shared : {0, 10000, 48 << 10, 120 << 10, 201 << 10}) {
      int blocks = -1;
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, small, threads, shared);
      printf("%d threads, %d bytes: %d\n", threads, shared, blocks);
    }

  int grid = 0, block = 0, multiprocessors = 0;
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
  for (int limit : {0, 700, 100}) {
    cudaOccupancyMaxPotentialBlockSize(&grid, &block, small, 0, limit);
    printf("up to %d: %d blocks of %d\n", limit, grid / multiprocessors, block);
  }
  return 0;
}

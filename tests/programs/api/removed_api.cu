// flags: -w
// Calls and properties that CUDA 13 removed work on both routes.
#include "show.h"

__global__ void hello() { printf("hello\n"); }

int main() {
  cudaDeviceProp properties;
  int clock = 0;
  size_t limit = 0;
  SHOW(cudaGetDeviceProperties(&properties, 0));
  cudaDeviceGetAttribute(&clock, cudaDevAttrClockRate, 0);
  printf("clock agrees: %d, overlap %d, warp %d\n", clock > 0 && properties.clockRate == clock,
         properties.deviceOverlap, properties.warpSize);
  SHOW(cudaThreadSetLimit(cudaLimitStackSize, 2048));
  SHOW(cudaThreadGetLimit(&limit, cudaLimitStackSize));
  printf("stack %zu\n", limit);
  hello<<<1, 1>>>();
  SHOW(cudaThreadSynchronize());
  SHOW(cudaThreadExit());
  return 0;
}

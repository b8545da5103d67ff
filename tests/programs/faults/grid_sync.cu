// only: clang (it faults)
// A grid's barrier under an ordinary launch.
#include <cooperative_groups.h>
#include <cstdio>

__global__ void meet() { cooperative_groups::this_grid().sync(); }

int main() {
  meet<<<2, 32>>>();
  puts(cudaGetErrorName(cudaDeviceSynchronize()));
}

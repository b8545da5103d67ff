// A printf between two tests of the same condition is still run by the whole warp at once.
#include <cstdio>

__global__ void row() {
  if (threadIdx.x == 0) printf("lanes:");
  printf(" %u", threadIdx.x);
  if (threadIdx.x == 0) printf("\n");
}

int main() {
  row<<<1, 4>>>();
  return cudaDeviceSynchronize();
}

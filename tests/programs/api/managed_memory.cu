// only: emu (managed memory)
// flags: -w
// Managed allocations and __managed__ variables, used in turn by the host and by kernels.
#include "show.h"

__managed__ int table[4] = {1, 2, 3, 4};
__device__ __managed__ double untouched;

__global__ void scale(int *factor) { table[threadIdx.x] *= *factor; }

int main() {
  printf("before any call: %d %g\n", table[3], untouched);
  int *factor, copy = 0;
  SHOW(cudaMallocManaged(&factor, sizeof(int)));
  *factor = 10;
  table[0] = 7;
  SHOW(cudaMemPrefetchAsync(factor, sizeof(int), cudaMemLocation{cudaMemLocationTypeDevice, 0}, 0));
  SHOW(cudaMemPrefetchAsync(factor, sizeof(int), cudaCpuDeviceId));
  SHOW(cudaMemAdvise(factor, sizeof(int), cudaMemAdviseSetReadMostly, 0));
  scale<<<1, 4>>>(factor);
  cudaDeviceSynchronize();
  printf("%d %d %d %d\n", table[0], table[1], table[2], table[3]);

  scale<<<1, 1>>>(&table[1]);
  SHOW(cudaMemcpyFromSymbol(&copy, table, sizeof copy));
  cudaPointerAttributes attributes;
  cudaPointerGetAttributes(&attributes, &table[2]);
  printf("%d, managed: %d\n", copy, attributes.type == cudaMemoryTypeManaged);
  SHOW(cudaFree(factor));
  return 0;
}

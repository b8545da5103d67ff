// Lesson 3: how a thread finds its place.
//
// A launch is a grid of gridDim.x blocks, each of blockDim.x threads. blockIdx.x says which block a
// thread is in, and threadIdx.x where it is within that block.
//
// Try: launch <<<2, 3>>>, and then <<<1, 1>>>. Every element is still visited exactly once.
#include "check.h"

struct Visitor {
  int block, thread, turn;
};

// A grid-stride loop: a thread starts at its own index and steps by the size of the whole grid.
// That is right for any n and any launch.
__global__ void visit(Visitor *visitors, int n) {
  int first = blockIdx.x * blockDim.x + threadIdx.x;
  int stride = gridDim.x * blockDim.x;
  for (int i = first, turn = 0; i < n; i += stride, turn++) {
    visitors[i].block = blockIdx.x;
    visitors[i].thread = threadIdx.x;
    visitors[i].turn = turn;
  }
}

int main() {
  const int n = 14;
  Visitor visitors[n], *device_visitors;
  CHECK(cudaMalloc(&device_visitors, sizeof visitors));
  visit<<<3, 4>>>(device_visitors, n);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(visitors, device_visitors, sizeof visitors, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(device_visitors));

  // Blocks run in no fixed order, so the host prints: the table is then the same every time.
  printf("element  blockIdx.x  threadIdx.x  turn\n");
  for (int i = 0; i < n; i++)
    printf("%7d  %10d  %11d  %4d\n", i, visitors[i].block, visitors[i].thread, visitors[i].turn);
  return 0;
}

// Each kind of bad address fails the launch, and says what it was.
// only: emu (it faults)
#include <cstdio>
#include <cstdlib>

__global__ void store(int *p, long index) {
  if (threadIdx.x == 5 && blockIdx.y == 1) p[index] = 1;
}

static void try_store(int *p, long index) {
  store<<<dim3(1, 2), 8>>>(p, index);
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
  cudaDeviceReset();
}

static int *allocate() {
  int *p;
  cudaMalloc(&p, 64);
  return p;
}

int main() {
  try_store(nullptr, 3);
  try_store((int *)0xdeadbeef0001, 0);
  try_store((int *)malloc(64), 2);
  try_store(allocate(), 10 << 20);
  try_store((int *)((char *)allocate() + 2), 0);
  int *freed = allocate();
  cudaFree(freed);
  try_store(freed, 1);
}

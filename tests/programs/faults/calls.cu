// Endless recursion, a bad function pointer, a bad free and a failed assertion.
// only: emu (it faults)
#include <cassert>
#include <cstdio>

__device__ int descend(volatile int *p) { return *p ? 0 : descend(p) * descend(p + *p); }
__global__ void recurse(int *p) { *p = descend(p); }
__global__ void call(void (*function)()) { function(); }
__global__ void release(int *p) { free(p); }
__global__ void check() { assert(threadIdx.x != 37); }

static int *fresh_zero() {
  int *p;
  cudaMalloc(&p, sizeof *p);
  cudaMemset(p, 0, sizeof *p);
  return p;
}

static void report() {
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
  cudaDeviceReset();
}

int main() {
  recurse<<<1, 1>>>(fresh_zero());
  report();
  call<<<1, 1>>>((void (*)())0x1230);
  report();
  release<<<1, 1>>>(fresh_zero());
  report();
  check<<<1, 64>>>();
  report();
}

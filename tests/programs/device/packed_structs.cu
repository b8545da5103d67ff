// Packed structs as results and arguments.
// only: emu (an H200 gets the result wrong from nvcc 13's misaligned stores)
#include <cstdio>

struct __attribute__((packed)) Packed {
  char tag;
  short count;
  int total;
  double mean;
};

__device__ __noinline__ Packed make(int x) {
  return {(char)x, (short)(-300 * x), 70000 * x, 0.5 * x};
}

__device__ __noinline__ void show(Packed packed) {
  printf("%d %d %d %g\n", packed.tag, packed.count, packed.total, packed.mean);
}

__global__ void calls(int x, Packed given) {
  show(make(x));
  show(given);
}

int main() {
  calls<<<1, 1>>>(3, {1, 2, 3, 4});
  return cudaDeviceSynchronize();
}

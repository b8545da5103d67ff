// only: emu (it crashes)
// status: 66
// env: CUEMU_STRICT=1
#include <cstdio>

int main() {
  int *device;
  cudaMalloc(&device, 10 * sizeof(int));
  printf("before\n");
  // The crash is explained: where, and which allocation.
  return device[3];
}

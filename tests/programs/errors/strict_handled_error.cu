// only: emu (CUEMU_STRICT is the emulator's)
// env: CUEMU_STRICT=1
// An error that the program looks at does not fail a strict run. Fresh memory is poisoned.
#include <cstdio>

int main() {
  int host[2], *device;
  cudaMalloc(&device, sizeof host);
  cudaMemset(device + 1, 0, sizeof(int));
  printf("%s\n", cudaGetErrorString(cudaFree(host)));
  cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
  printf("fresh %d, cleared %d\n", host[0], host[1]);
}

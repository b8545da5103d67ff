// A bulk copy is bounded like any access, and its size and addresses are multiples of 16.
// flags: -arch=sm_90
// only: emu (it faults)
// status: 66
#include <cstdio>

__global__ void fetch(const char *from, unsigned offset, unsigned bytes) {
  __shared__ __align__(16) char stage[64];
  __shared__ unsigned long long state;
  asm volatile("mbarrier.init.shared.b64 [%3], 1;"
               "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes"
               " [%0], [%1], %2, [%3];" ::"r"((unsigned)__cvta_generic_to_shared(stage) + offset),
               "l"(from), "r"(bytes), "r"((unsigned)__cvta_generic_to_shared(&state))
               : "memory");
}

static void attempt(unsigned from, unsigned to, unsigned bytes) {
  char *source;
  cudaMalloc(&source, 128);
  fetch<<<1, 1>>>(source + from, to, bytes);
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
  cudaDeviceReset();
}

int main() {
  attempt(128, 64, 0);
  attempt(0, 0, 24);
  attempt(8, 0, 16);
  attempt(0, 4, 16);
  attempt(112, 0, 32);
  attempt(0, 48, 32);
}

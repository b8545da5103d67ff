// only: emu (it faults)
// A host function may not call CUDA. After a fault, callbacks hear of it and host functions are
// skipped; a reset brings the device back.
#include <cstdio>

__global__ void fail() { __trap(); }

#define SHOW(when, call) printf("%s: %s\n", when, cudaGetErrorName(call))
static void reenter(void *) { SHOW("from a host function", cudaDeviceSynchronize()); }
static void report(cudaStream_t, cudaError_t status, void *) { SHOW("callback", status); }

int main() {
  cudaLaunchHostFunc(0, reenter, nullptr);
  fail<<<1, 1>>>();
  cudaLaunchHostFunc(0, reenter, nullptr);
  cudaStreamAddCallback(0, report, nullptr, 0);
  SHOW("synchronize", cudaDeviceSynchronize());
  cudaDeviceReset();
  SHOW("after a reset", cudaDeviceSynchronize());
}

// Waiting on the clock is no deadlock, however long it takes and however little else changes.
// only: emu (it tests the deadlock report)
#include <cstdio>

__global__ void wait_for(unsigned long long nanoseconds, int *passed) {
  unsigned long long start;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
  asm volatile("{ .reg .u64 now; .reg .pred early;\n"
               "again: mov.u64 now, %%globaltimer; setp.lt.u64 early, now, %0;\n"
               "selp.u64 now, 1, 0, early; mul.lo.u64 now, now, now; mul.lo.u64 now, now, now;\n"
               "setp.ne.u64 early, now, 0; @early bra again; }" ::"l"(start + nanoseconds));
  atomicAdd(passed, 1);
}

int main() {
  int count = 0, *passed;
  cudaMalloc(&passed, sizeof count);
  cudaMemset(passed, 0, sizeof count);
  wait_for<<<20, 32>>>(2600000000ULL, passed);
  cudaError_t status = cudaMemcpy(&count, passed, sizeof count, cudaMemcpyDeviceToHost);
  printf("%s %d\n", cudaGetErrorName(status), count);
}

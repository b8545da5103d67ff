// Atomics, locks and fences hold with many more workers than this machine has cores.
// only: emu (a lock can hang a GPU)
// env: CUEMU_THREADS=8
#include <cstdio>

struct Totals {
  unsigned count, highest, lock, guarded;
  unsigned long long wide;
  float single;
  double precise;
};
__device__ Totals totals;

__global__ void add() {
  unsigned id = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&totals.count, 1);
  atomicMax(&totals.highest, id);
  atomicAdd(&totals.wide, (unsigned long long)id << 20);
  atomicAdd(&totals.single, 1.0f);
  atomicAdd(&totals.precise, 0.5 * id);
  if (threadIdx.x != 0) return;
  while (atomicCAS(&totals.lock, 0, 1) != 0) continue;
  __threadfence();
  *(volatile unsigned *)&totals.guarded = *(volatile unsigned *)&totals.guarded + 1;
  __threadfence();
  atomicExch(&totals.lock, 0);
}

int main() {
  Totals t;
  add<<<2000, 100>>>();
  cudaError_t status = cudaMemcpyFromSymbol(&t, totals, sizeof t);
  printf("%s %u %u %u %llu %.1f %.1f\n", cudaGetErrorName(status), t.count, t.highest, t.guarded,
         t.wide >> 20, t.single, t.precise);
}

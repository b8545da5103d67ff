// Float and double atomics on sums that are exact in any order, scoped atomics, and a maximum
// of doubles from a 64-bit compare-and-swap loop.
#include <cstdio>

const int n = 192;
struct Cells {
  double sum, maximum;
  float floatSum, blockSums[2], exchanged, displaced;
  int systemCount;
};

__global__ void contend(const float *in, Cells *c) {
  __shared__ float blockSum;
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  float v = in[t];
  if (threadIdx.x == 0) blockSum = 0;
  __syncthreads();
  atomicAdd(&c->floatSum, v);
  atomicAdd(&c->sum, v * 0x1.00001p30);
  atomicAdd_block(&blockSum, v);
  atomicAdd_system(&c->systemCount, 2);
  atomicAdd(&c->displaced, atomicExch(&c->exchanged, v));

  // A swap fails only when another thread's succeeded, so n attempts are always enough.
  unsigned long long seen = 0, *bits = (unsigned long long *)&c->maximum;
  for (int i = 0; i < n && __longlong_as_double(seen) < v; i++) {
    unsigned long long old = atomicCAS(bits, seen, __double_as_longlong(v));
    if (old == seen) break;
    seen = old;
  }
  __syncthreads();
  if (threadIdx.x == 0) c->blockSums[blockIdx.x] = blockSum;
}

int main() {
  float values[n], *in;
  for (int i = 0; i < n; i++) values[i] = (i * 37 % 101 - 30) / 8.0f;
  Cells h, *cells;
  cudaMalloc(&in, sizeof values);
  cudaMalloc(&cells, sizeof h);
  cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
  cudaMemset(cells, 0, sizeof h);
  contend<<<2, n / 2>>>(in, cells);
  cudaMemcpy(&h, cells, sizeof h, cudaMemcpyDeviceToHost);
  printf("float %.3f double %a maximum %g\n", h.floatSum, h.sum, h.maximum);
  printf("blocks %.3f %.3f system %d\n", h.blockSums[0], h.blockSums[1], h.systemCount);
  printf("exchanged %.3f\n", h.exchanged + h.displaced);
  return cudaGetLastError() != cudaSuccess;
}

// Single-precision arithmetic on a NaN gives the one quiet NaN 0x7fffffff, whatever the input's
// sign and payload; copies and selects keep the bits.
#include <cstdio>

const int n = 4;
__device__ unsigned nans[n] = {0x7fc00000, 0xffc00000, 0x7fc12345, 0x7f800001};
__device__ float two = 2;
__device__ float results[n][5];

__global__ void evaluate() {
  int t = threadIdx.x;
  float x = __uint_as_float(nans[t]);
  results[t][0] = x + two;
  results[t][1] = x * two;
  results[t][2] = fmaf(two, two, x);
  results[t][3] = two > 1 ? x : two;
  results[t][4] = __shfl_xor_sync(0xf, x, 1);
}

int main() {
  unsigned h[n][5];
  evaluate<<<1, n>>>();
  cudaMemcpyFromSymbol(h, results, sizeof h);
  for (auto &r : h)
    printf("add %08x mul %08x fma %08x select %08x neighbour %08x\n", r[0], r[1], r[2], r[3], r[4]);
  return cudaGetLastError() != cudaSuccess;
}

// 16-bit atomicCAS: contended additions to neighbouring halves of a word wrap around and leave
// the other half alone.
#include <cstdio>

const int n = 96;
__device__ unsigned short cells[4] = {0, 65535, 1000, 0xabcd};

__global__ void add(const unsigned short *amounts) {
  unsigned short expected = 0, amount = amounts[threadIdx.x];
  // After the first guess, a swap fails only when another thread's succeeded.
  for (int attempt = 0; attempt <= n; attempt++) {
    unsigned short sum = expected + amount;
    unsigned short old = atomicCAS(&cells[threadIdx.x % 3], expected, sum);
    if (old == expected) break;
    expected = old;
  }
}

int main() {
  unsigned short values[n], h[4], *amounts;
  for (int i = 0; i < n; i++) values[i] = i * 613 + 5;
  cudaMalloc(&amounts, sizeof values);
  cudaMemcpy(amounts, values, sizeof values, cudaMemcpyHostToDevice);
  add<<<1, n>>>(amounts);
  cudaMemcpyFromSymbol(h, cells, sizeof h);
  for (int i = 0; i < 4; i++) printf("cell %d: %04x\n", i, h[i]);
  return cudaGetLastError() != cudaSuccess;
}

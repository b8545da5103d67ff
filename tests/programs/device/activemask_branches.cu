// __activemask() on entry, inside simple and nested branches, after __syncwarp() and after an
// early return: the masks that warp-aggregated code commonly relies on.
#include <cstdio>

__global__ void observe(const int *in, unsigned *out) {
  int v = in[threadIdx.x];
  unsigned *r = out + threadIdx.x * 5;
  r[0] = __activemask();
  if (v % 3 == 0) {
    r[1] = __activemask();
    if (v & 4) r[2] = __activemask();
  }
  __syncwarp();
  r[3] = __activemask();
  if (v >= 20) return;
  r[4] = __activemask();
}

int main() {
  int values[32], *in;
  unsigned h[32][5], *out;
  for (int i = 0; i < 32; i++) values[i] = i * 5 % 32;
  cudaMalloc(&in, sizeof values);
  cudaMalloc(&out, sizeof h);
  cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
  cudaMemset(out, 0, sizeof h);
  observe<<<1, 32>>>(in, out);
  cudaMemcpy(h, out, sizeof h, cudaMemcpyDeviceToHost);
  for (int i = 0; i < 32; i += 3)
    printf("%2d: entry %08x if %08x nested %08x joined %08x survivors %08x\n", i, h[i][0], h[i][1],
           h[i][2], h[i][3], h[i][4]);
  return cudaGetLastError() != cudaSuccess;
}

// Lanes on the two sides of a branch meet at different __syncwarp() and shuffle instructions
// that name the same mask, and exchange values there.
#include <cstdio>

__device__ int viaShared[32], viaShuffle[32];

__global__ void meet(const int *in) {
  __shared__ int box[32];
  int lane = threadIdx.x, v = in[lane];
  if (v & 1) {
    box[lane] = v * 3;
    __syncwarp();
    viaShared[lane] = box[lane ^ 1] + 1000;
  } else {
    for (int i = 0; i < in[lane] % 5; i++) v += in[i];
    box[lane] = -v;
    __syncwarp();
    viaShared[lane] = box[lane ^ 1] * 2;
  }
  __syncwarp();
  if (in[lane] < 22) {
    viaShuffle[lane] = __shfl_sync(~0u, v + 100, 31 - lane) + in[0];
  } else {
    viaShuffle[lane] = -__shfl_sync(~0u, v * 7, lane - 12);
  }
}

int main() {
  int h[32], g[32], *in;
  for (int i = 0; i < 32; i++) h[i] = 10 + i;
  cudaMalloc(&in, sizeof h);
  cudaMemcpy(in, h, sizeof h, cudaMemcpyHostToDevice);
  meet<<<1, 32>>>(in);
  cudaMemcpyFromSymbol(h, viaShared, sizeof h);
  cudaMemcpyFromSymbol(g, viaShuffle, sizeof g);
  for (int i = 0; i < 32; i++) printf("%2d: shared %d shuffle %d\n", i, h[i], g[i]);
  return cudaGetLastError() != cudaSuccess;
}

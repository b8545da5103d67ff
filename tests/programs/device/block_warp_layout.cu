// Threads of 2D and 3D blocks form warps in x, then y, then z order.
#include <cstdio>

struct Warp {
  int first, last;
  unsigned rowStarts, oddRows, oddPlanes;
};

__global__ void layout(Warp *out) {
  int linear = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  int lanes = min(32, (int)(blockDim.x * blockDim.y * blockDim.z) - linear / 32 * 32);
  unsigned mask = ~0u >> (32 - lanes);
  int zyx = threadIdx.z * 10000 + threadIdx.y * 100 + threadIdx.x;
  Warp w;
  w.first = __shfl_sync(mask, zyx, 0);
  w.last = __shfl_sync(mask, zyx, lanes - 1);
  w.rowStarts = __ballot_sync(mask, threadIdx.x == 0);
  w.oddRows = __ballot_sync(mask, threadIdx.y & 1);
  w.oddPlanes = __ballot_sync(mask, threadIdx.z & 1);
  if (linear % warpSize == 0) out[linear / warpSize] = w;
}

int main() {
  Warp h[4], *out;
  cudaMalloc(&out, sizeof h);
  for (dim3 b : {dim3(16, 4), dim3(5, 13), dim3(48, 2), dim3(3, 5, 7), dim3(1, 1, 40)}) {
    layout<<<1, b>>>(out);
    cudaMemcpy(h, out, sizeof h, cudaMemcpyDeviceToHost);
    printf("block %ux%ux%u\n", b.x, b.y, b.z);
    for (unsigned w = 0; w * 32 < b.x * b.y * b.z; w++)
      printf("  warp %u: zyx %06d..%06d x==0 %08x odd y %08x odd z %08x\n", w, h[w].first,
             h[w].last, h[w].rowStarts, h[w].oddRows, h[w].oddPlanes);
  }
  return cudaGetLastError() != cudaSuccess;
}

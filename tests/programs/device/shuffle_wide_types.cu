// Shuffles of 64-bit integers, doubles and floats: a scan, a butterfly sum and a rotation.
#include <cstdio>

struct Lane {
  unsigned long long scan;
  double sum;
  long long reversed;
  float rotated;
};

__global__ void exchange(Lane *lanes) {
  int lane = threadIdx.x % 32;
  Lane v = lanes[threadIdx.x];
  for (int d = 1; d < 32; d *= 2) {
    unsigned long long below = __shfl_up_sync(~0u, v.scan, d);
    if (lane >= d) v.scan += below;
  }
  for (int d = 8; d > 0; d /= 2) v.sum += __shfl_xor_sync(~0u, v.sum, d, 16);
  v.reversed = __shfl_sync(~0u, v.reversed, 31 - lane);
  v.rotated = __shfl_sync(~0u, v.rotated, lane + 1, 4);
  lanes[threadIdx.x] = v;
}

int main() {
  Lane h[64], *d;
  for (int i = 0; i < 64; i++)
    h[i] = {0x1f0000001ull * (i + 1), 1.0 / (i + 1), -5000000000ll * i, i + 0.25f};
  cudaMalloc(&d, sizeof h);
  cudaMemcpy(d, h, sizeof h, cudaMemcpyHostToDevice);
  exchange<<<1, 64>>>(d);
  cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
  for (int i : {0, 1, 3, 15, 16, 31, 32, 47, 62, 63})
    printf("%2d: scan %llx sum %a reversed %lld rotated %g\n", i, h[i].scan, h[i].sum,
           h[i].reversed, h[i].rotated);
  return cudaGetLastError() != cudaSuccess;
}

// __match_any_sync and __match_all_sync on 32-bit, 64-bit and float keys (floats match by bits).
#include <cstdio>

__device__ int keys[32] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 3,
                           7, 7, 7, 7, 7, 7, 7, 7, 3, 3, 8, 3, 2, 7, 9, 5};
__device__ float zeros[2] = {0.0f, -0.0f};
__device__ unsigned results[32][7];

__global__ void match() {
  int lane = threadIdx.x, key = keys[lane], same;
  unsigned *r = results[lane];
  r[0] = __match_any_sync(~0u, key);
  r[1] = __match_any_sync(~0u, (unsigned long long)(key % 3) << 40 | 1);
  r[2] = __match_any_sync(~0u, zeros[key & 1]);
  r[3] = __match_all_sync(~0u, key, &same);
  r[4] = same != 0;
  if (lane >= 16 && lane < 24) {
    r[5] = __match_all_sync(0x00ff0000, key, &same);
    r[6] = same != 0;
  }
}

int main() {
  unsigned h[32][7];
  match<<<1, 32>>>();
  cudaMemcpyFromSymbol(h, results, sizeof h);
  for (int i = 0; i < 32; i++)
    printf("%2d: any %08x any64 %08x float %08x all %08x/%u subset %08x/%u\n", i, h[i][0], h[i][1],
           h[i][2], h[i][3], h[i][4], h[i][5], h[i][6]);
  return cudaGetLastError() != cudaSuccess;
}

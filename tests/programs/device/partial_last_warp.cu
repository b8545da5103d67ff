// Blocks whose size is no multiple of 32: the missing lanes take no part in votes or barriers,
// even when the full mask names them.
#include <cstdio>

struct Warp {
  unsigned active, ballot;
  int all, sum, blockCount;
};

__global__ void survey(const int *in, Warp *out) {
  int lane = threadIdx.x % 32, v = in[threadIdx.x];
  Warp w;
  w.active = __activemask();
  w.ballot = __ballot_sync(~0u, v > 0);
  w.all = __all_sync(~0u, v > 0) != 0;
  for (int d = 16; d > 0; d /= 2) {
    int other = __shfl_down_sync(w.ballot, v, d);
    if (lane + d < __popc(w.ballot)) v += other;
  }
  w.sum = v;
  w.blockCount = __syncthreads_count(1);
  if (lane == 0) out[threadIdx.x / 32] = w;
}

int main() {
  int values[128], *in;
  Warp h[4], *out;
  for (int i = 0; i < 128; i++) values[i] = i + 1;
  cudaMalloc(&in, sizeof values);
  cudaMalloc(&out, sizeof h);
  cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
  for (int threads : {1, 7, 33, 63, 100}) {
    survey<<<1, threads>>>(in, out);
    cudaMemcpy(h, out, sizeof h, cudaMemcpyDeviceToHost);
    for (int w = 0; w * 32 < threads; w++)
      printf("%3d threads, warp %d: active %08x ballot %08x all %d sum %d count %d\n", threads, w,
             h[w].active, h[w].ballot, h[w].all, h[w].sum, h[w].blockCount);
  }
  return cudaGetLastError() != cudaSuccess;
}

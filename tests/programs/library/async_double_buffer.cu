// cuda_pipeline.h: double-buffered 16-byte asynchronous copies to shared memory, and smaller
// copies with zero fill.
#include <cstdio>
#include <cuda_pipeline.h>

const int threads = 64, tiles = 5;

__global__ void accumulate(const int4 *in, int4 *out) {
  __shared__ int4 stage[2][threads];
  __shared__ int2 padded[threads];
  __shared__ int single[threads];
  int t = threadIdx.x, sum = 0;
  __pipeline_memcpy_async(&stage[0][t], &in[t], sizeof(int4));
  __pipeline_commit();
  for (int tile = 0; tile < tiles; tile++) {
    if (tile + 1 < tiles)
      __pipeline_memcpy_async(&stage[(tile + 1) % 2][t], &in[(tile + 1) * threads + t],
                              sizeof(int4));
    __pipeline_commit();
    __pipeline_wait_prior(1);
    __syncthreads();
    int4 v = stage[tile % 2][threads - 1 - t];
    sum = sum * 3 + v.x - v.y + 2 * v.z + v.w;
    __syncthreads();
  }
  padded[t] = make_int2(-1, -1);
  __pipeline_memcpy_async(&padded[t], &in[t].z, sizeof(int2), 4);
  __pipeline_memcpy_async(&single[t], &in[t].y, sizeof(int));
  __pipeline_commit();
  __pipeline_wait_prior(0);
  out[t] = make_int4(sum, padded[t].x, padded[t].y, single[t]);
}

int main() {
  int values[tiles * threads * 4];
  int4 h[threads], *in, *out;
  for (int i = 0; i < tiles * threads * 4; i++) values[i] = i * i % 1009;
  cudaMalloc(&in, sizeof values);
  cudaMalloc(&out, sizeof h);
  cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
  accumulate<<<1, threads>>>(in, out);
  cudaMemcpy(h, out, sizeof h, cudaMemcpyDeviceToHost);
  for (int i = 0; i < threads; i += 7)
    printf("%2d: sum %d padded %d %d single %d\n", i, h[i].x, h[i].y, h[i].z, h[i].w);
  return cudaGetLastError() != cudaSuccess;
}

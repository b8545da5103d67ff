// A reduction with an early return, a branch, a call and barriers.
#include <cstdio>
#define BLOCK 64
struct Point {
  float x, y;
};
__device__ int square(int v) {
  int r = v * v;
  return r;
}
__global__ void sum(const float *in, float *out, int n) {
  __shared__ float tile[BLOCK];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = 0;
  if (i >= n) return;
  if (i % 2 == 0) {
    v = in[i];
  } else {
    v = square(i);
  }
  Point p = {v, 2};
  tile[threadIdx.x] = p.x;
  __syncthreads();
  for (int s = BLOCK / 2; s > 0; s /= 2) {
    if (threadIdx.x < s && i + s < n) tile[threadIdx.x] += tile[threadIdx.x + s];
    __syncthreads();
  }
  if (threadIdx.x == 0) out[blockIdx.x] = tile[0];
  if (i == 0) printf("hi\n");
}
int main() {
  float *in, *out;
  cudaMallocManaged(&in, 200 * sizeof(float));
  cudaMallocManaged(&out, 4 * sizeof(float));
  for (int i = 0; i < 200; i++) in[i] = i * 0.5f;
  printf("before\n");
  sum<<<4, BLOCK>>>(in, out, 200);
  cudaDeviceSynchronize();
  printf("%g\n", out[0]);
  cudaFree(in);
  cudaFree(out);
}

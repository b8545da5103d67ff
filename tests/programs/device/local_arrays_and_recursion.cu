// Per-thread arrays indexed at run time, and direct and mutual recursion to a depth that differs
// between lanes, with pointers into the callers' frames.
#include <cstdio>

__device__ __noinline__ int fibonacci(int n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

__device__ int climb(int depth, int *parent);
__device__ __noinline__ int descend(int depth, int *parent) {
  int frame[4] = {parent[1], parent[2] + depth, parent[3] * 2, parent[0] - 1};
  int below = depth > 0 ? climb(depth - 1, frame) : 0;
  parent[depth % 4] += frame[(depth + 1) % 4];
  return below + frame[depth % 4];
}
__device__ __noinline__ int climb(int depth, int *parent) {
  return descend(depth, parent) * 3 - parent[0];
}

__global__ void evaluate(const int *in, int3 *out) {
  int t = threadIdx.x, sorted[40];
  for (int i = 0; i < 40; i++) {
    int v = in[(t * 7 + i) % 64], j = i;
    for (; j > 0 && sorted[j - 1] > v; j--) sorted[j] = sorted[j - 1];
    sorted[j] = v;
  }
  out[t].x = sorted[t];
  out[t].y = fibonacci(in[t] % 13);
  out[t].z = descend(in[t] % 6, sorted + t % 8);
}

int main() {
  int values[64], *in;
  int3 h[40], *out;
  for (int i = 0; i < 64; i++) values[i] = i * 89 % 257;
  cudaDeviceSetLimit(cudaLimitStackSize, 4096);
  cudaMalloc(&in, sizeof values);
  cudaMalloc(&out, sizeof h);
  cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
  evaluate<<<1, 40>>>(in, out);
  cudaMemcpy(h, out, sizeof h, cudaMemcpyDeviceToHost);
  for (int i = 0; i < 40; i++)
    printf("%2d: ranked %d fibonacci %d frames %d\n", i, h[i].x, h[i].y, h[i].z);
  return cudaGetLastError() != cudaSuccess;
}

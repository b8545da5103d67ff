// Threads beyond the end of the data return early, whole warps and parts of one; the rest still
// pass __syncthreads().
#include <cstdio>

__global__ void scanLive(const int *in, int *out, int n) {
  __shared__ int s[128];
  int t = threadIdx.x;
  if (t >= n) return;
  s[t] = in[t];
  __syncthreads();
  for (int d = 1; d < n; d *= 2) {
    int below = t >= d ? s[t - d] : 0;
    __syncthreads();
    s[t] += below;
    __syncthreads();
  }
  out[t] = s[n - 1 - t];
}

int main() {
  int h[128], *in, *out;
  for (int i = 0; i < 128; i++) h[i] = i * i % 23 + 1;
  cudaMalloc(&in, sizeof h);
  cudaMalloc(&out, sizeof h);
  cudaMemcpy(in, h, sizeof h, cudaMemcpyHostToDevice);
  for (int n : {128, 96, 70, 33, 5, 1}) {
    cudaMemset(out, 0, sizeof h);
    scanLive<<<1, 128>>>(in, out, n);
    cudaMemcpy(h, out, sizeof h, cudaMemcpyDeviceToHost);
    unsigned hash = 2166136261u;
    for (int v : h) hash = (hash ^ v) * 16777619;
    printf("%3d live: total %d middle %d first %d hash %08x\n", n, h[0], h[n / 2], h[n - 1], hash);
  }
  return cudaGetLastError() != cudaSuccess;
}

// Everything here must run in compiled code from start to end.
#include <cstdio>

__device__ __noinline__ double halve(double x) { return x / 2; }
__device__ __noinline__ int depth(int n) { return n ? depth(n - 1) ^ n : 0; }

__global__ void features(int *total, double *halves, int turn) {
  int t = threadIdx.x, own[8];
  for (int i = 0; i < 8; i++) own[(i + t) % 8] = i;
  int sum = own[(t + turn) % 8] + depth(t % 4);
  for (int distance = 16; distance; distance /= 2) sum += __shfl_down_sync(~0U, sum, distance);
  if (t % 32 == 0) atomicAdd(total, sum);
  __syncthreads();
  halves[t] = t % 3 ? halve(t) : sqrt((double)t * t);
}

int main() {
  int *total, found;
  double *halves, last[2];
  cudaMalloc(&total, sizeof found);
  cudaMalloc(&halves, 64 * sizeof *halves);
  cudaMemset(total, 0, sizeof found);
  features<<<1, 64>>>(total, halves, 5);
  cudaMemcpy(&found, total, sizeof found, cudaMemcpyDeviceToHost);
  cudaMemcpy(last, halves + 62, sizeof last, cudaMemcpyDeviceToHost);
  printf("%d %g %g\n", found, last[0], last[1]);
  cudaFree(total);
  cudaFree(halves);
}

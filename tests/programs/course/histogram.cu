// A byte histogram, with global atomics and with a private copy per block in shared memory.
#include <cstdio>
#include <vector>

constexpr int BINS = 16;

__global__ void global_bins(const unsigned char *data, int n, unsigned *bins) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&bins[data[i] / BINS], 1);
}

__global__ void private_bins(const unsigned char *data, int n, unsigned *bins) {
  __shared__ unsigned local[BINS];
  if (threadIdx.x < BINS) local[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    atomicAdd(&local[data[i] / BINS], 1);
  __syncthreads();
  if (threadIdx.x < BINS) atomicAdd(&bins[threadIdx.x], local[threadIdx.x]);
}

int main() {
  const int n = 60000;
  std::vector<unsigned char> host(n);
  unsigned state = 1;
  for (auto &byte : host) {
    state = state * 1664525u + 1013904223u;
    byte = ((state >> 24) + (state >> 16 & 255)) / 2;
  }
  unsigned char *data;
  unsigned bins[2][BINS], *d_bins;
  cudaMalloc(&data, n);
  cudaMalloc(&d_bins, sizeof bins);
  cudaMemcpy(data, host.data(), n, cudaMemcpyHostToDevice);
  cudaMemset(d_bins, 0, sizeof bins);
  global_bins<<<(n + 255) / 256, 256>>>(data, n, d_bins);
  private_bins<<<10, 192>>>(data, n, d_bins + BINS);
  cudaMemcpy(bins, d_bins, sizeof bins, cudaMemcpyDeviceToHost);
  for (int b = 0; b < BINS; b++) printf("bin %2d: %5u %5u\n", b, bins[0][b], bins[1][b]);
  cudaFree(data);
  cudaFree(d_bins);
  return 0;
}

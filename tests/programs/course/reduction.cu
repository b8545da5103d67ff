// Three classic sum reductions: interleaved, sequential addressing, and warp
// shuffles with an atomic.
#include <cstdio>
#include <vector>

__global__ void interleaved(const int *in, int *out, int n) {
  extern __shared__ int partial[];
  unsigned t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  partial[t] = i < n ? in[i] : 0;
  __syncthreads();
  for (unsigned step = 1; step < blockDim.x; step *= 2) {
    if (t % (2 * step) == 0) partial[t] += partial[t + step];
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = partial[0];
}

__global__ void sequential(const int *in, int *out, int n) {
  extern __shared__ int partial[];
  unsigned t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  partial[t] = i < n ? in[i] : 0;
  __syncthreads();
  for (unsigned step = blockDim.x / 2; step > 0; step >>= 1) {
    if (t < step) partial[t] += partial[t + step];
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = partial[0];
}

__global__ void shuffled(const int *in, int *total, int n) {
  int sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    sum += in[i];
  for (int offset = warpSize / 2; offset > 0; offset /= 2)
    sum += __shfl_down_sync(0xffffffff, sum, offset);
  if (threadIdx.x % warpSize == 0) atomicAdd(total, sum);
}

static int read(const int *device) {
  int value;
  cudaMemcpy(&value, device, sizeof value, cudaMemcpyDeviceToHost);
  return value;
}

int main() {
  const int n = 20000, threads = 256, blocks = (n + threads - 1) / threads;
  const size_t shared = threads * sizeof(int);
  std::vector<int> host(n);
  for (int i = 0; i < n; i++) host[i] = i * i % 1009 - 300;
  int *in, *sums, *total;
  cudaMalloc(&in, n * sizeof(int));
  cudaMalloc(&sums, blocks * sizeof(int));
  cudaMalloc(&total, 3 * sizeof(int));
  cudaMemset(total, 0, 3 * sizeof(int));
  cudaMemcpy(in, host.data(), n * sizeof(int), cudaMemcpyHostToDevice);

  interleaved<<<blocks, threads, shared>>>(in, sums, n);
  interleaved<<<1, threads, shared>>>(sums, total, blocks);
  printf("interleaved: first block %d, total %d\n", read(sums), read(total));
  sequential<<<blocks, threads, shared>>>(in, sums, n);
  sequential<<<1, threads, shared>>>(sums, total + 1, blocks);
  printf("sequential: last block %d, total %d\n", read(sums + blocks - 1), read(total + 1));
  shuffled<<<12, threads>>>(in, total + 2, n);
  printf("shuffled: total %d\n", read(total + 2));
  cudaFree(in);
  cudaFree(sums);
  cudaFree(total);
  return 0;
}

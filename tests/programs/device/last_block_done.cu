// A single-pass sum: each block publishes its part with __threadfence(), and the block that draws
// the last ticket adds up the parts. atomicInc wraps the ticket for the next launch.
#include <cstdio>
#include <vector>

__device__ unsigned ticket, finishers;
__device__ volatile long long parts[128];
__device__ long long total;

__device__ long long blockSum(long long v) {
  __shared__ long long s[128];
  s[threadIdx.x] = v;
  for (int d = 64; d > 0; d /= 2) {
    __syncthreads();
    if (threadIdx.x < d) s[threadIdx.x] += s[threadIdx.x + d];
  }
  return s[threadIdx.x]; // the sum in thread 0
}

__global__ void sum(const int *in, int n) {
  __shared__ bool last;
  long long v = 0;
  for (int i = blockIdx.x * 128 + threadIdx.x; i < n; i += gridDim.x * 128) v += in[i];
  v = blockSum(v);
  if (threadIdx.x == 0) {
    parts[blockIdx.x] = v;
    __threadfence();
    last = atomicInc(&ticket, gridDim.x - 1) == gridDim.x - 1;
    __threadfence();
  }
  __syncthreads();
  if (!last) return;
  v = blockSum(threadIdx.x < gridDim.x ? parts[threadIdx.x] : 0);
  if (threadIdx.x == 0) total = v, finishers++;
}

int main() {
  std::vector<int> h(30000);
  for (int i = 0; i < 30000; i++) h[i] = (i * 7919 % 10007 - 3000) * 1000;
  int *in;
  cudaMalloc(&in, h.size() * sizeof(int));
  cudaMemcpy(in, h.data(), h.size() * sizeof(int), cudaMemcpyHostToDevice);
  for (int blocks : {1, 7, 100}) {
    long long result;
    unsigned left, done;
    sum<<<blocks, 128>>>(in, 30000 - blocks);
    cudaMemcpyFromSymbol(&result, total, sizeof result);
    cudaMemcpyFromSymbol(&left, ticket, sizeof left);
    cudaMemcpyFromSymbol(&done, finishers, sizeof done);
    printf("%3d blocks: total %lld ticket %u finishers %u\n", blocks, result, left, done);
  }
  return cudaGetLastError() != cudaSuccess;
}

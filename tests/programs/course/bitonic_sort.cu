// Bitonic sort, once inside a single block and once with a kernel launch for each stage.
#include <cstdio>
#include <vector>

__device__ void compare_exchange(int *keys, unsigned i, unsigned size, unsigned distance) {
  unsigned partner = i ^ distance;
  if (partner < i) return;
  int a = keys[i], b = keys[partner];
  bool ascending = (i & size) == 0;
  if ((a > b) == ascending) {
    keys[i] = b;
    keys[partner] = a;
  }
}

__global__ void sort_in_block(int *keys) {
  extern __shared__ int local[];
  local[threadIdx.x] = keys[threadIdx.x];
  __syncthreads();
  for (unsigned size = 2; size <= blockDim.x; size *= 2)
    for (unsigned distance = size / 2; distance > 0; distance /= 2) {
      compare_exchange(local, threadIdx.x, size, distance);
      __syncthreads();
    }
  keys[threadIdx.x] = local[threadIdx.x];
}

__global__ void sort_stage(int *keys, unsigned size, unsigned distance) {
  compare_exchange(keys, blockIdx.x * blockDim.x + threadIdx.x, size, distance);
}

static void sort_random_keys(unsigned n) {
  std::vector<int> host(n);
  unsigned state = n;
  for (int &key : host) {
    state = state * 1103515245u + 12345u;
    key = (int)(state >> 12) - 500000;
  }
  int *keys;
  cudaMalloc(&keys, n * sizeof(int));
  cudaMemcpy(keys, host.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  if (n <= 1024) {
    sort_in_block<<<1, n, n * sizeof(int)>>>(keys);
  } else {
    for (unsigned size = 2; size <= n; size *= 2)
      for (unsigned distance = size / 2; distance > 0; distance /= 2)
        sort_stage<<<n / 256, 256>>>(keys, size, distance);
  }
  cudaMemcpy(host.data(), keys, n * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(keys);
  unsigned hash = 0;
  for (int key : host) hash = hash * 31 + key;
  printf("%4u keys: min %d median %d max %d hash %08x\n", n, host[0], host[n / 2], host[n - 1],
         hash);
}

int main() {
  for (unsigned n : {16, 1024, 4096}) sort_random_keys(n);
  return 0;
}

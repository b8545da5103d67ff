// Shared, local and constant addresses have 32 bits, so an unsigned index of -1 reaches a halo.
#include <cstdio>

__constant__ int weights[34] = {7, 8, 9};

__global__ void neighbours(int zero) {
  __shared__ int words[34];
  __shared__ char bytes[34];
  int own[34];
  for (int i = 0; i < 34; i++) own[(i + zero) % 34] = 200 + i;
  words[threadIdx.x] = 100 + (int)threadIdx.x;
  bytes[threadIdx.x] = (char)(50 + threadIdx.x);
  __syncthreads();
  unsigned left = threadIdx.x - 1;
  int *tile = words + 1 + zero;
  atomicAdd(&tile[left], 1000);
  if (threadIdx.x < 2)
    printf("%d %d %d %d\n", tile[left], (bytes + 1 + zero)[left], (own + 1 + zero)[left],
           (weights + 1 + zero)[left]);
}

int main() {
  neighbours<<<1, 32>>>(0);
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}

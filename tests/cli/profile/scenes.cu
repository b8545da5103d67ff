// Runs the scene that its argument names. Each shows cuemu profile one thing.
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

float *data;
__constant__ float table[32];

__global__ void strided(float *data, int stride) { data[threadIdx.x * stride] = 1; } // STRIDED

// Only at run time does a lane know which space it writes.
__device__ __noinline__ void put(float *to) { *to = 1; }
__global__ void generic(float *data, unsigned shared_lanes, unsigned global_lanes) {
  __shared__ float tile[32 * 32];
  float own = 0;
  unsigned lane = threadIdx.x;
  put(lane < shared_lanes                  ? &tile[lane * 32]
      : lane < shared_lanes + global_lanes ? &data[lane]
                                           : &own);
}

// The same lanes, moved along by a float at a time.
__global__ void sliding(float *data, int steps) {
#pragma unroll 1
  for (int i = 0; i < steps; i++) ((volatile float *)data)[i + threadIdx.x] = 1;
}

template <class T> __global__ void wide(T *data, int run) {
  __shared__ T tile[32];
  tile[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = tile[threadIdx.x / run];
}

struct Weights {
  float values[32];
};
__global__ void others(float *data, Weights weights, int lanes) {
  atomicAdd(data, table[threadIdx.x % lanes] + weights.values[threadIdx.x]);
}

__global__ void split(float *data, unsigned run) {
  if (threadIdx.x / run % 2) // SPLIT
    for (int i = 0; i < 16; i++) ((volatile float *)data)[threadIdx.x] = 1;
}

__global__ void spin(volatile int *flags) {
  for (flags[0] = 1; !flags[1];) {
  }
}

void interrupt_a_kernel() {
  int *flags;
  cudaMallocHost(&flags, 2 * sizeof(int));
  flags[0] = flags[1] = 0;
  spin<<<1, 1>>>(flags);
  while (!*(volatile int *)flags) {
  }
  raise(SIGTERM);
}

int main(int argc, char **argv) {
  auto scene = [&](const char *name) { return argc > 1 && strcmp(argv[1], name) == 0; };
  if (scene("no-cuda")) return 0;
  cudaMalloc(&data, 1 << 16);
  if (scene("generic")) {
    generic<<<1, 32>>>(data, 32, 0);
    generic<<<1, 32>>>(data, 0, 32);
    generic<<<1, 32>>>(data, 8, 16);
    generic<<<1, 32>>>(data, 0, 0);
  }
  if (scene("sliding")) sliding<<<1, 32>>>(data, 16);
  for (int run = 1; run <= 2 && scene("wide"); run++) {
    wide<<<1, 32>>>((double *)data, run);
    wide<<<1, 32>>>((float4 *)data, run);
  }
  if (scene("others")) others<<<1, 32>>>(data, Weights(), 4);
  if (scene("split")) {
    split<<<1, 64>>>(data, 1);
    split<<<1, 64>>>(data, 32);
  }
  if (scene("many-blocks")) strided<<<5000, 40>>>(data, 1);
  for (int i = 0; i < 100 && scene("alike"); i++) strided<<<2, 32>>>(data, i == 50 ? 8 : 1);
  for (int i = 1; i <= 20 && scene("unlike"); i++) strided<<<i, 32>>>(data, 1);
  if (scene("fault")) strided<<<1, 32>>>(nullptr, 1);
  if (scene("interrupt")) interrupt_a_kernel();
  if (scene("abort") || scene("reset")) strided<<<1, 32>>>(data, 1);
  int failed = cudaDeviceSynchronize() != cudaSuccess;
  if (scene("abort")) abort();
  if (scene("reset")) cudaDeviceReset();
  puts("done");
  return failed;
}

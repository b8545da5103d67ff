// flags: -arch=sm_90
// What Thrust and ordinary kernels use when they are built for sm_90.
#include <cstdio>

__device__ float2 pair;
__device__ float4 quad;

__global__ void add() {
  cudaGridDependencySynchronize();
  atomicAdd(&pair, make_float2(1, 2));
  atomicAdd_block(&quad, make_float4(1, 2, 3, 4));
  cudaTriggerProgrammaticLaunchCompletion();
}

__global__ void show() { printf("%g %g, %g %g\n", pair.x, pair.y, quad.x, quad.w); }

int main() {
  add<<<1, 64>>>();
  show<<<1, 1>>>();
  return cudaDeviceSynchronize();
}

// alloca gives each thread its own length, takes it back on return, and is bounded by the stack.
// only: emu (it faults)
#include <cstdio>

__device__ __noinline__ int sum_of_squares(int count) {
  volatile int *squares = (int *)__builtin_alloca(count * sizeof(int));
  for (int i = 0; i < count; i++) squares[i] = i * i;
  int sum = 0;
  for (int i = 0; i < count; i++) sum += squares[i];
  return sum;
}

__global__ void sums(int count) {
  volatile int *kept = (int *)__builtin_alloca(count * sizeof(int));
  kept[count - 1] = 0;
  for (int round = 0; round < 100; round++)
    kept[count - 1] = kept[count - 1] + sum_of_squares(count + (int)threadIdx.x + round % 2);
  if (blockIdx.x == 99) printf("%d\n", kept[count - 1]);
}

__global__ void overrun(int count) {
  printf("%d\n", ((volatile int *)__builtin_alloca(count * sizeof(int)))[count]);
}

int main() {
  sums<<<100, 2>>>(10);
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
  overrun<<<1, 1>>>(4);
  cudaDeviceSynchronize();
  cudaDeviceSetLimit(cudaLimitStackSize, 4096);
  sums<<<1, 2>>>(400);
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
  sums<<<1, 1>>>(1100);
  printf("%s\n", cudaDeviceSynchronize() ? "failed" : "ran");
}

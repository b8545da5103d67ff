// Lesson 2: the shape of nearly every CUDA program. Allocate, copy in, launch, copy out, free.
#include "check.h"

#include <vector>

// Where a CPU would loop over i, each thread works out one i of its own.
__global__ void add(const float *a, const float *b, float *sum, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  // Threads come in whole blocks, so the last block has some to spare.
  if (i < n) sum[i] = a[i] + b[i];
}

int main() {
  const int n = 1000;
  const size_t bytes = n * sizeof(float);
  std::vector<float> a(n), b(n), sum(n);
  for (int i = 0; i < n; i++) {
    a[i] = i;
    b[i] = 2 * i;
  }

  // The device has its own memory. The host must not follow these pointers, only pass them on.
  float *device_a, *device_b, *device_sum;
  CHECK(cudaMalloc(&device_a, bytes));
  CHECK(cudaMalloc(&device_b, bytes));
  CHECK(cudaMalloc(&device_sum, bytes));
  CHECK(cudaMemcpy(device_a, a.data(), bytes, cudaMemcpyHostToDevice));
  CHECK(cudaMemcpy(device_b, b.data(), bytes, cudaMemcpyHostToDevice));

  // Round up: 1000 / 256 would give 3 blocks, and leave the last 232 elements undone.
  const int threads = 256;
  const int blocks = (n + threads - 1) / threads;
  add<<<blocks, threads>>>(device_a, device_b, device_sum, n);
  CHECK(cudaGetLastError());

  // This copy waits for the kernel, so no cudaDeviceSynchronize is needed.
  CHECK(cudaMemcpy(sum.data(), device_sum, bytes, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(device_a));
  CHECK(cudaFree(device_b));
  CHECK(cudaFree(device_sum));

  int wrong = 0;
  for (int i = 0; i < n; i++) wrong += sum[i] != a[i] + b[i];
  printf("%d blocks of %d threads added %d pairs\n", blocks, threads, n);
  printf("the last: %g + %g = %g\n", a[n - 1], b[n - 1], sum[n - 1]);
  printf("%d wrong\n", wrong);
  return wrong != 0;
}

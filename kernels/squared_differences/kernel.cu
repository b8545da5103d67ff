// Lesson 6, the device's half. Another file can launch a kernel as it would call a function.
#include "kernel.h"

__global__ void squared_differences(const float *a, const float *b, float *sums, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;

  // The outer loop, over i, has become the grid. The inner one stays.
  float mine = a[i], sum = 0;
  for (int j = 0; j < n; j++) {
    float difference = mine - b[j];
    sum += difference * difference; // one fused multiply-add, which rounds once
  }
  sums[i] = sum;
}

// The reader's own program, wherever a page needs one.
#include <cstdio>

__global__ void square(int *values) { values[threadIdx.x] = threadIdx.x * threadIdx.x; }

int main() {
  int values[4], *device_values;
  cudaMalloc(&device_values, sizeof values);
  square<<<1, 4>>>(device_values);
  cudaMemcpy(values, device_values, sizeof values, cudaMemcpyDeviceToHost);
  cudaFree(device_values);
  printf("%d\n", values[3]);
  return values[3] != 9;
}

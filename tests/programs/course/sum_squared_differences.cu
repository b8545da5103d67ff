// c[i] is the sum over all j of (a[i] - b[j])^2, computed on the GPU and on the CPU.
#include <stdio.h>
#include <stdlib.h>

#define LENGTH 1024
#define BLOCK 128

__global__ void squared_differences(const float *a, const float *b, float *c) {
  int i = blockDim.x * blockIdx.x + threadIdx.x;
  c[i] = 0.0f;
  for (int j = 0; j < LENGTH; j++) c[i] += (a[i] - b[j]) * (a[i] - b[j]);
}

int main(void) {
  size_t bytes = LENGTH * sizeof(float);
  float *a = (float *)malloc(bytes), *b = (float *)malloc(bytes), *c = (float *)malloc(bytes);
  for (int i = 0; i < LENGTH; i++) {
    a[i] = (i * 13 % 61) * 0.5f;
    b[i] = (i * 29 % 47) * 0.5f;
  }
  float *d_a, *d_b, *d_c;
  cudaMalloc((void **)&d_a, bytes);
  cudaMalloc((void **)&d_b, bytes);
  cudaMalloc((void **)&d_c, bytes);
  cudaMemcpy(d_a, a, bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(d_b, b, bytes, cudaMemcpyHostToDevice);

  dim3 grid(LENGTH / BLOCK, 1), block(BLOCK, 1, 1);
  squared_differences<<<grid, block>>>(d_a, d_b, d_c);
  cudaMemcpy(c, d_c, bytes, cudaMemcpyDeviceToHost);

  double gpu = 0, cpu = 0;
  for (int i = 0; i < LENGTH; i++) {
    gpu += c[i];
    for (int j = 0; j < LENGTH; j++) cpu += (a[i] - b[j]) * (a[i] - b[j]);
  }
  for (int i = 0; i < LENGTH; i += 200) printf("c[%d] = %.2f\n", i, c[i]);
  printf("GPU total %.2f\nCPU total %.2f\n", gpu, cpu);

  cudaFree(d_a);
  cudaFree(d_b);
  cudaFree(d_c);
  free(a);
  free(b);
  free(c);
  return 0;
}

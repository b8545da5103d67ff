// A grid-stride loop visits every element exactly once, whether the grid is smaller
// or larger than the array.
#include <cstdio>
#include <vector>

__global__ void fill(int n, float *x, float *y) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    x[i] = i % 1000;
    y[i] = 1.0f;
  }
}

__global__ void saxpy(int n, float a, const float *x, float *y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  while (i < n) {
    y[i] = a * x[i] + y[i];
    i += gridDim.x * blockDim.x;
  }
}

int main() {
  const int n = 40001;
  float *x, *y;
  cudaMalloc(&x, n * sizeof(float));
  cudaMalloc(&y, n * sizeof(float));
  fill<<<8, 128>>>(n, x, y);

  const int shapes[][2] = {{1, 32}, {3, 100}, {30, 256}, {50, 1024}};
  std::vector<float> host(n);
  for (auto &shape : shapes) {
    saxpy<<<shape[0], shape[1]>>>(n, 0.25f, x, y);
    cudaMemcpy(host.data(), y, n * sizeof(float), cudaMemcpyDeviceToHost);
    double sum = 0;
    for (float v : host) sum += v;
    printf("%2d x %4d: y[1]=%.2f y[999]=%.2f y[39999]=%.2f sum=%.2f\n", shape[0], shape[1], host[1],
           host[999], host[39999], sum);
  }
  cudaFree(x);
  cudaFree(y);
  return 0;
}

// Ways for lanes to part and meet. The first argument picks the kernel.
#include <algorithm>
#include <cstring>
__device__ int factorial(int n) {
  if (n <= 1) return 1;
  return n * factorial(n - 1);
}
__global__ void calls(int *out) {
  int t = threadIdx.x;
  int most = std::max(t, 2);
  out[t] = factorial(most);
}
__global__ void loops(int *out) {
  int t = threadIdx.x, total = 0;
  int history[3] = {0, 0, 0};
  for (int k = 0; k < t; k++) {
    if (k == 2) {
      break;
    }
    total += 10;
    history[k] = total;
  }
  out[t] = total;
}
__global__ void meet(int *out) {
  int t = threadIdx.x;
  if (t < 2) {
    __syncwarp(0xf);
    out[t] = 1;
  } else if (t < 4) {
    out[t] = 2;
    __syncwarp(0xf);
  }
}
__global__ void grid(int *out) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  out[y * 32 + x] = x + y;
}
int main(int, char **arguments) {
  int *out;
  cudaMalloc(&out, 32 * 16 * sizeof(int));
  if (!strcmp(arguments[1], "calls")) calls<<<1, 5>>>(out);
  if (!strcmp(arguments[1], "loops")) loops<<<1, 4>>>(out);
  if (!strcmp(arguments[1], "meet")) meet<<<1, 6>>>(out);
  for (int i = 0; i < 2 && !strcmp(arguments[1], "grid"); i++)
    grid<<<dim3(2, 2), dim3(16, 8)>>>(out);
  cudaError_t error = cudaDeviceSynchronize();
  cudaFree(out);
  return error;
}

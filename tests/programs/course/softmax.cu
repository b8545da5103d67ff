// Row-wise softmax with a block per row: subtract the maximum, exponentiate, divide by the sum.
#include <cfloat>
#include <cstdio>

constexpr int ROWS = 6, COLUMNS = 300, THREADS = 128;

__device__ float block_reduce(float value, bool maximum) {
  __shared__ float scratch[THREADS];
  scratch[threadIdx.x] = value;
  __syncthreads();
  for (int step = THREADS / 2; step > 0; step /= 2) {
    if (threadIdx.x < step) {
      float a = scratch[threadIdx.x], b = scratch[threadIdx.x + step];
      scratch[threadIdx.x] = maximum ? fmaxf(a, b) : a + b;
    }
    __syncthreads();
  }
  value = scratch[0];
  __syncthreads();
  return value;
}

__global__ void softmax(float *matrix) {
  float *row = matrix + blockIdx.x * COLUMNS;
  float top = -FLT_MAX, sum = 0;
  for (int i = threadIdx.x; i < COLUMNS; i += THREADS) top = fmaxf(top, row[i]);
  top = block_reduce(top, true);
  for (int i = threadIdx.x; i < COLUMNS; i += THREADS) sum += row[i] = expf(row[i] - top);
  sum = block_reduce(sum, false);
  for (int i = threadIdx.x; i < COLUMNS; i += THREADS) row[i] /= sum;
}

int main() {
  float m[ROWS][COLUMNS], *device;
  for (int r = 0; r < ROWS; r++)
    for (int c = 0; c < COLUMNS; c++)
      m[r][c] = 100.0f * r + (c * 37 + r * 50) % 307 * (r + 1) / 32.0f;
  cudaMalloc(&device, sizeof m);
  cudaMemcpy(device, m, sizeof m, cudaMemcpyHostToDevice);
  softmax<<<ROWS, THREADS>>>(device);
  cudaMemcpy(m, device, sizeof m, cudaMemcpyDeviceToHost);
  for (int r = 0; r < ROWS; r++) {
    int best = 0;
    double sum = 0;
    for (int c = 0; c < COLUMNS; c++) {
      if (m[r][c] > m[r][best]) best = c;
      sum += m[r][c];
    }
    printf("row %d: p[%d] = %.4f, p[0] = %.2e, sum %.4f\n", r, best, m[r][best], m[r][0], sum);
  }
  cudaFree(device);
  return 0;
}

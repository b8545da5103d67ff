// Jacobi iteration of a five-point stencil on a plate with one hot edge, swapping two buffers.
// The only product is by a power of two, so every step rounds the same way everywhere.
#include <cstdio>
#include <utility>

constexpr int W = 48, H = 40;

__global__ void relax(const float *now, float *next) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 1 || y < 1 || x >= W - 1 || y >= H - 1) return;
  int i = y * W + x;
  next[i] = 0.25f * (now[i - 1] + now[i + 1] + now[i - W] + now[i + W]);
}

int main() {
  static float plate[H][W];
  for (int x = 0; x < W; x++) plate[0][x] = 100.0f + x;
  float *now, *next;
  cudaMalloc(&now, sizeof plate);
  cudaMalloc(&next, sizeof plate);
  cudaMemcpy(now, plate, sizeof plate, cudaMemcpyHostToDevice);
  cudaMemcpy(next, now, sizeof plate, cudaMemcpyDeviceToDevice);

  for (int step = 1; step <= 100; step++) {
    relax<<<dim3(W / 16, H / 8), dim3(16, 8)>>>(now, next);
    std::swap(now, next);
    if (step % 25 != 0) continue;
    cudaMemcpy(plate, now, sizeof plate, cudaMemcpyDeviceToHost);
    double heat = 0;
    for (auto &row : plate)
      for (float v : row) heat += v;
    printf("step %3d: %.4f %.4f %.4f total %.2f\n", step, plate[1][1], plate[3][24], plate[10][40],
           heat);
  }
  cudaFree(now);
  cudaFree(next);
  return 0;
}

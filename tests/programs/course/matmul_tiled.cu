// Matrix multiplication, naive and with shared-memory tiles, on sizes that the
// tile does not divide.
#include <cstdio>
#include <vector>

constexpr int TILE = 16, M = 50, K = 70, N = 45;

__global__ void naive(const float *a, const float *b, float *c) {
  int row = blockIdx.y * TILE + threadIdx.y, col = blockIdx.x * TILE + threadIdx.x;
  if (row >= M || col >= N) return;
  float sum = 0;
  for (int k = 0; k < K; k++) sum += a[row * K + k] * b[k * N + col];
  c[row * N + col] = sum;
}

__global__ void tiled(const float *a, const float *b, float *c) {
  __shared__ float tile_a[TILE][TILE], tile_b[TILE][TILE];
  int tx = threadIdx.x, ty = threadIdx.y;
  int row = blockIdx.y * TILE + ty, col = blockIdx.x * TILE + tx;
  float sum = 0;
  for (int base = 0; base < K; base += TILE) {
    tile_a[ty][tx] = row < M && base + tx < K ? a[row * K + base + tx] : 0;
    tile_b[ty][tx] = col < N && base + ty < K ? b[(base + ty) * N + col] : 0;
    __syncthreads();
    for (int k = 0; k < TILE; k++) sum += tile_a[ty][k] * tile_b[k][tx];
    __syncthreads();
  }
  if (row < M && col < N) c[row * N + col] = sum;
}

static float *upload(int count, int step) {
  std::vector<float> host(count);
  for (int i = 0; i < count; i++) host[i] = i * step % 19 - 9;
  float *device;
  cudaMalloc(&device, count * sizeof(float));
  cudaMemcpy(device, host.data(), count * sizeof(float), cudaMemcpyHostToDevice);
  return device;
}

static void print_and_clear(const char *name, float *d_c) {
  float c[M * N];
  cudaMemcpy(c, d_c, sizeof c, cudaMemcpyDeviceToHost);
  cudaMemset(d_c, 0, sizeof c);
  unsigned hash = 0;
  for (float v : c) hash = hash * 31 + (int)v;
  printf("%s: c[0][0]=%g c[17][33]=%g c[49][44]=%g hash=%08x\n", name, c[0], c[17 * N + 33],
         c[M * N - 1], hash);
}

int main() {
  float *a = upload(M * K, 5), *b = upload(K * N, 7), *c = upload(M * N, 1);
  dim3 block(TILE, TILE), grid((N + TILE - 1) / TILE, (M + TILE - 1) / TILE);
  naive<<<grid, block>>>(a, b, c);
  print_and_clear("naive", c);
  tiled<<<grid, block>>>(a, b, c);
  print_and_clear("tiled", c);
  cudaFree(a);
  cudaFree(b);
  cudaFree(c);
  return 0;
}

// A 5x5 Gaussian blur of an 8-bit image: mask in constant memory, tile with a halo
// in shared memory.
#include <cstdio>

constexpr int W = 90, H = 60, RADIUS = 2, TILE = 16, SPAN = TILE + 2 * RADIUS;

__constant__ float mask[5][5];

__global__ void blur(const unsigned char *in, unsigned char *out) {
  __shared__ float tile[SPAN][SPAN];
  int left = blockIdx.x * TILE, top = blockIdx.y * TILE;
  for (int j = threadIdx.y; j < SPAN; j += TILE)
    for (int i = threadIdx.x; i < SPAN; i += TILE) {
      int x = min(max(left + i - RADIUS, 0), W - 1), y = min(max(top + j - RADIUS, 0), H - 1);
      tile[j][i] = in[y * W + x];
    }
  __syncthreads();
  int x = left + threadIdx.x, y = top + threadIdx.y;
  if (x >= W || y >= H) return;
  float sum = 0;
  for (int j = 0; j < 5; j++)
    for (int i = 0; i < 5; i++) sum += mask[j][i] * tile[threadIdx.y + j][threadIdx.x + i];
  out[y * W + x] = (unsigned char)(sum + 0.5f);
}

int main() {
  const float binomial[5] = {1, 4, 6, 4, 1};
  float weights[5][5];
  for (int j = 0; j < 5; j++)
    for (int i = 0; i < 5; i++) weights[j][i] = binomial[j] * binomial[i] / 256;
  cudaMemcpyToSymbol(mask, weights, sizeof weights);

  unsigned char image[W * H], *in, *out;
  for (int i = 0; i < W * H; i++) image[i] = (i % W / 6 + i / W / 5) % 2 ? 250 : i % W;
  cudaMalloc(&in, sizeof image);
  cudaMalloc(&out, sizeof image);
  cudaMemcpy(in, image, sizeof image, cudaMemcpyHostToDevice);
  blur<<<dim3((W + TILE - 1) / TILE, (H + TILE - 1) / TILE), dim3(TILE, TILE)>>>(in, out);
  cudaMemcpy(image, out, sizeof image, cudaMemcpyDeviceToHost);

  for (int y : {0, 16, H - 1}) {
    printf("row %2d:", y);
    for (int x = 10; x < 22; x++) printf(" %3d", image[y * W + x]);
    printf("\n");
  }
  unsigned hash = 0;
  for (unsigned char v : image) hash = hash * 31 + v;
  printf("hash %08x\n", hash);
  cudaFree(in);
  cudaFree(out);
  return 0;
}

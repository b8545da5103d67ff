// Matrix transpose through a padded shared tile, four rows per thread. Twice gives the input back.
#include <cstdio>
#include <vector>

constexpr int TILE = 32, ROWS = 8;

__global__ void transpose(const int *in, int *out, int width, int height) {
  __shared__ int tile[TILE][TILE + 1];
  int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
  for (int j = 0; j < TILE; j += ROWS)
    if (x < width && y + j < height) tile[threadIdx.y + j][threadIdx.x] = in[(y + j) * width + x];
  __syncthreads();
  x = blockIdx.y * TILE + threadIdx.x;
  y = blockIdx.x * TILE + threadIdx.y;
  for (int j = 0; j < TILE; j += ROWS)
    if (x < height && y + j < width) out[(y + j) * height + x] = tile[threadIdx.x][threadIdx.y + j];
}

static void print(const char *name, const int *device, int count) {
  std::vector<int> m(count);
  cudaMemcpy(m.data(), device, count * sizeof(int), cudaMemcpyDeviceToHost);
  unsigned hash = 2166136261u;
  for (int v : m) hash = (hash ^ v) * 16777619u;
  printf("%-6s %d %d %d ... %d %d hash=%08x\n", name, m[0], m[1], m[2], m[count - 2], m[count - 1],
         hash);
}

static dim3 tiles(int width, int height) {
  return dim3((width + TILE - 1) / TILE, (height + TILE - 1) / TILE);
}

int main() {
  const int width = 150, height = 77, count = width * height;
  std::vector<int> host(count);
  for (int i = 0; i < count; i++) host[i] = i / width * 1000 + i % width;
  int *a, *b, *c;
  cudaMalloc(&a, count * sizeof(int));
  cudaMalloc(&b, count * sizeof(int));
  cudaMalloc(&c, count * sizeof(int));
  cudaMemcpy(a, host.data(), count * sizeof(int), cudaMemcpyHostToDevice);
  transpose<<<tiles(width, height), dim3(TILE, ROWS)>>>(a, b, width, height);
  transpose<<<tiles(height, width), dim3(TILE, ROWS)>>>(b, c, height, width);
  print("input", a, count);
  print("once", b, count);
  print("twice", c, count);
  cudaFree(a);
  cudaFree(b);
  cudaFree(c);
  return 0;
}

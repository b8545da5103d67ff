// Lesson 7: tiling. A block loads data into shared memory once, and uses it many times.
//
// In a plain matrix product each thread reads a whole row and a whole column from global memory,
// and its neighbours read the same ones again. Tiles of 16 by 16 cut those reads 16-fold.
//
// Try: remove the second __syncthreads. Which threads can now spoil whose work?
#include "check.h"

#include <vector>

const int TILE = 16;

// c = a * b, all n by n. Each thread computes one element of c, and each block one tile.
__global__ void multiply(const float *a, const float *b, float *c, int n) {
  __shared__ float tile_a[TILE][TILE], tile_b[TILE][TILE];
  int x = threadIdx.x, y = threadIdx.y;
  int row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;

  float sum = 0;
  // Walk along a's rows and down b's columns, a tile at a time.
  for (int start = 0; start < n; start += TILE) {
    // Each thread fetches one element of each tile. Zeros fill what lies outside the matrix.
    tile_a[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0;
    tile_b[y][x] = start + y < n && column < n ? b[(start + y) * n + column] : 0;
    __syncthreads(); // the tiles are complete before anyone reads them

    for (int k = 0; k < TILE; k++) sum += tile_a[y][k] * tile_b[k][x];
    __syncthreads(); // everyone has finished with them before they are replaced
  }
  if (row < n && column < n) c[row * n + column] = sum;
}

int main() {
  const int n = 50; // no multiple of TILE, to test the edges
  const size_t bytes = n * n * sizeof(float);
  std::vector<float> a(n * n), b(n * n), c(n * n);
  // Small whole numbers are exact in a float, so the results can be compared with ==.
  for (int i = 0; i < n * n; i++) {
    a[i] = i % 7;
    b[i] = i % 11 - 5;
  }

  float *device_a, *device_b, *device_c;
  CHECK(cudaMalloc(&device_a, bytes));
  CHECK(cudaMalloc(&device_b, bytes));
  CHECK(cudaMalloc(&device_c, bytes));
  CHECK(cudaMemcpy(device_a, a.data(), bytes, cudaMemcpyHostToDevice));
  CHECK(cudaMemcpy(device_b, b.data(), bytes, cudaMemcpyHostToDevice));

  const int tiles = (n + TILE - 1) / TILE;
  multiply<<<dim3(tiles, tiles), dim3(TILE, TILE)>>>(device_a, device_b, device_c, n);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(c.data(), device_c, bytes, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(device_a));
  CHECK(cudaFree(device_b));
  CHECK(cudaFree(device_c));

  int wrong = 0;
  for (int row = 0; row < n; row++) {
    for (int column = 0; column < n; column++) {
      float expected = 0;
      for (int k = 0; k < n; k++) expected += a[row * n + k] * b[k * n + column];
      wrong += c[row * n + column] != expected;
    }
  }
  printf("%d by %d, in %d by %d tiles: %d wrong\n", n, n, tiles, tiles, wrong);
  return wrong != 0;
}

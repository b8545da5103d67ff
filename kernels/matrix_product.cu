// Lesson 12: tiling. A block loads data into shared memory once, and uses it many times.
//
// usage: matrix_product [no-barrier]
#include "check.h"

const int TILE = 16;
const int N = 50; // no multiple of TILE, to test the edges

// c = a * b. Each thread reads a whole row and a whole column, and its neighbours read them again.
__global__ void multiply_plain(const float *a, const float *b, float *c, int n) {
  int row = blockIdx.y * TILE + threadIdx.y, column = blockIdx.x * TILE + threadIdx.x;
  if (row >= n || column >= n) return;
  float sum = 0;
  for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}

// The block walks along a's rows and down b's columns, a tile at a time.
__global__ void multiply_tiled(const float *a, const float *b, float *c, int n, bool careful) {
  __shared__ float tile_a[TILE][TILE], tile_b[TILE][TILE];
  int x = threadIdx.x, y = threadIdx.y;
  int row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;

  // Threads outside the matrix stay: they have elements to fetch, and barriers to reach.
  float sum = 0;
  for (int start = 0; start < n; start += TILE) {
    // Each thread fetches one element of each tile. Zeros fill what lies outside the matrix.
    tile_a[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0;
    tile_b[y][x] = start + y < n && column < n ? b[(start + y) * n + column] : 0;
    __syncthreads(); // the tiles are complete before anyone reads them

    for (int k = 0; k < TILE; k++) sum += tile_a[y][k] * tile_b[k][x];
    if (careful) __syncthreads(); // everyone has finished with them before they are replaced
  }
  if (row < n && column < n) c[row * n + column] = sum;
}

float a[N * N], b[N * N], c[N * N];

// Counts the wrong elements of the product, and wipes it for the next kernel.
int verify(const char *name, float *device_c) {
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(c, device_c, sizeof c, cudaMemcpyDeviceToHost));
  CHECK(cudaMemset(device_c, 0, sizeof c));
  int wrong = 0;
  for (int i = 0; i < N * N; i++) {
    float expected = 0;
    for (int k = 0; k < N; k++) expected += a[i / N * N + k] * b[k * N + i % N];
    wrong += c[i] != expected;
  }
  printf("%d by %d, %s: %d wrong\n", N, N, name, wrong);
  return wrong;
}

int main(int argc, char **argv) {
  const bool careful = !asked_for(argc, argv, "no-barrier");
  // Small whole numbers are exact in a float, so the results can be compared with ==.
  for (int i = 0; i < N * N; i++) {
    a[i] = i % 7;
    b[i] = i % 11 - 5;
  }

  float *device_a, *device_b, *device_c;
  CHECK(cudaMalloc(&device_a, sizeof a));
  CHECK(cudaMalloc(&device_b, sizeof b));
  CHECK(cudaMalloc(&device_c, sizeof c));
  CHECK(cudaMemcpy(device_a, a, sizeof a, cudaMemcpyHostToDevice));
  CHECK(cudaMemcpy(device_b, b, sizeof b, cudaMemcpyHostToDevice));

  const int tiles = (N + TILE - 1) / TILE;
  const dim3 grid(tiles, tiles), block(TILE, TILE);
  multiply_plain<<<grid, block>>>(device_a, device_b, device_c, N);
  int wrong = verify("plain", device_c);
  multiply_tiled<<<grid, block>>>(device_a, device_b, device_c, N, careful);
  wrong += verify("tiled", device_c);

  CHECK(cudaFree(device_a));
  CHECK(cudaFree(device_b));
  CHECK(cudaFree(device_c));
  return wrong != 0;
}

// Lesson 11: shared memory, and bank conflicts.
//
// Shared memory is 32 banks, each 4 bytes wide: word w lies in bank w % 32. A bank serves one word
// at a time, so lanes that want different words of one bank take turns.
#include "check.h"

const int N = 64, TILE = 32;

// A warp reads along a row, and so must write down a column: 32 sectors for 32 floats.
__global__ void transpose_direct(const float *in, float *out) {
  int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
  out[x * N + y] = in[y * N + x];
}

// The block turns a tile over in shared memory, so that both global accesses run along rows.
// With no padding, a column of the tile lies in one bank. With 1, each row starts a bank later.
template <int PADDING> __global__ void transpose_tiled(const float *in, float *out) {
  __shared__ float tile[TILE][TILE + PADDING]; // each block has its own
  int x = threadIdx.x, y = threadIdx.y;
  int left = blockIdx.x * TILE, top = blockIdx.y * TILE;

  tile[y][x] = in[(top + y) * N + left + x];
  __syncthreads(); // no thread goes on until the whole block has got here
  out[(left + y) * N + top + x] = tile[x][y];
}

// Runs one of the kernels, and counts the wrong elements.
int transpose(const char *name, void (*kernel)(const float *, float *)) {
  static float in[N][N], out[N][N];
  for (int y = 0; y < N; y++)
    for (int x = 0; x < N; x++) in[y][x] = 1 + y * N + x;

  float *device_in, *device_out;
  CHECK(cudaMalloc(&device_in, sizeof in));
  CHECK(cudaMalloc(&device_out, sizeof out));
  CHECK(cudaMemcpy(device_in, in, sizeof in, cudaMemcpyHostToDevice));
  CHECK(cudaMemset(device_out, 0, sizeof out));
  kernel<<<dim3(N / TILE, N / TILE), dim3(TILE, TILE)>>>(device_in, device_out);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(out, device_out, sizeof out, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(device_in));
  CHECK(cudaFree(device_out));

  int wrong = 0;
  for (int y = 0; y < N; y++)
    for (int x = 0; x < N; x++) wrong += out[y][x] != in[x][y];
  printf("%s: %d wrong\n", name, wrong);
  return wrong;
}

int main() {
  int wrong = transpose("direct", transpose_direct);
  wrong += transpose("through a tile", transpose_tiled<0>);
  wrong += transpose("through a padded tile", transpose_tiled<1>);
  return wrong != 0;
}

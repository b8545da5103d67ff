// A matrix product in which each thread keeps 8 by 8 results in registers. The block is one row of
// threads, which find their places by division.
#include "../practice.h"

namespace sgemm_tiles {

constexpr int TILE = 128, DEPTH = 8, OWN = 8, THREADS = 256;

__global__ void __launch_bounds__(THREADS)
    multiply(int n, const float *a, const float *b, float *c) {
  __shared__ float tile_a[TILE][DEPTH], tile_b[DEPTH][TILE];
  int tid = threadIdx.x, tx = tid % 16, ty = tid / 16;
  int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
  float sums[OWN][OWN] = {};

  for (int start = 0; start < n; start += DEPTH) {
    for (int i = tid; i < TILE * DEPTH; i += THREADS) {
      tile_a[i / DEPTH][i % DEPTH] = a[(top + i / DEPTH) * n + start + i % DEPTH];
      tile_b[i / TILE][i % TILE] = b[(start + i / TILE) * n + left + i % TILE];
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < DEPTH; k++) {
      float from_a[OWN], from_b[OWN];
#pragma unroll
      for (int i = 0; i < OWN; i++) {
        from_a[i] = tile_a[ty * OWN + i][k];
        from_b[i] = tile_b[k][tx * OWN + i];
      }
#pragma unroll
      for (int i = 0; i < OWN; i++)
#pragma unroll
        for (int j = 0; j < OWN; j++) sums[i][j] += from_a[i] * from_b[j];
    }
    __syncthreads();
  }

#pragma unroll
  for (int i = 0; i < OWN; i++)
#pragma unroll
    for (int j = 0; j < OWN; j++) c[(top + ty * OWN + i) * n + left + tx * OWN + j] = sums[i][j];
}

void run(int n, const float *a, const float *b, float *c) {
  multiply<<<dim3(n / TILE, n / TILE), THREADS>>>(n, a, b, c);
}

PRACTICE(sgemm_tiles) {
  const int n = b->is_small ? TILE : 512;
  b->twin = "float_gemm";
  pass_number(b, ELEMENT_INT, n);
  pass_random(b, ELEMENT_FLOAT, n * n, -1, 1);
  pass_random(b, ELEMENT_FLOAT, n * n, -1, 1);
  pass_zeros(b, ELEMENT_FLOAT, n * n);
}

} // namespace sgemm_tiles

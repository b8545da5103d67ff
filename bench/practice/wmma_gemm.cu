// A product of half matrices with wmma. Four warps stage tiles in padded shared memory, and each
// keeps 2 by 2 fragments of the result.
#include "../practice.h"

#include <cuda_fp16.h>
#include <mma.h>

namespace wmma_gemm {

using namespace nvcuda;

constexpr int TILE = 64, DEPTH = 32, PAD = 8, THREADS = 128;

__global__ void multiply(int n, const half *a, const half *b, float *c) {
  __shared__ __align__(32) half tile_a[TILE][DEPTH + PAD];
  __shared__ __align__(32) half tile_b[DEPTH][TILE + PAD];
  int warp = threadIdx.x / 32, warp_row = warp / 2 * 32, warp_column = warp % 2 * 32;
  int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums[2][2];
  for (int i = 0; i < 2; i++)
    for (int j = 0; j < 2; j++) wmma::fill_fragment(sums[i][j], 0.0f);

  for (int start = 0; start < n; start += DEPTH) {
    for (int i = threadIdx.x; i < TILE * DEPTH; i += blockDim.x) {
      tile_a[i / DEPTH][i % DEPTH] = a[(top + i / DEPTH) * n + start + i % DEPTH];
      tile_b[i / TILE][i % TILE] = b[(start + i / TILE) * n + left + i % TILE];
    }
    __syncthreads();
    for (int k = 0; k < DEPTH; k += 16) {
      wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> from_a[2];
      wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> from_b[2];
      for (int i = 0; i < 2; i++) {
        wmma::load_matrix_sync(from_a[i], &tile_a[warp_row + 16 * i][k], DEPTH + PAD);
        wmma::load_matrix_sync(from_b[i], &tile_b[k][warp_column + 16 * i], TILE + PAD);
      }
      for (int i = 0; i < 2; i++)
        for (int j = 0; j < 2; j++) wmma::mma_sync(sums[i][j], from_a[i], from_b[j], sums[i][j]);
    }
    __syncthreads();
  }

  for (int i = 0; i < 2; i++)
    for (int j = 0; j < 2; j++)
      wmma::store_matrix_sync(c + (top + warp_row + 16 * i) * n + left + warp_column + 16 * j,
                              sums[i][j], n, wmma::mem_row_major);
}

void run(int n, const half *a, const half *b, float *c, float *) {
  multiply<<<dim3(n / TILE, n / TILE), THREADS>>>(n, a, b, c);
}

PRACTICE(wmma_gemm) { describe_half_gemm(b, TILE); }

} // namespace wmma_gemm

// A product of half matrices in inline PTX. cp.async fills one of two swizzled buffers while
// ldmatrix and mma.sync work on the other. Each of four warps keeps 32 by 32 results.
#include "../practice.h"

#include <cuda_fp16.h>

namespace mma_gemm {

constexpr int TILE = 64, THREADS = 128, CHUNK = 8; // a chunk is the 16 bytes of one copy

// The xor spreads a column of chunks over all banks.
__device__ unsigned chunk_address(const half *tile, int row, int chunk) {
  return (unsigned)__cvta_generic_to_shared(tile + row * TILE + (chunk ^ row % 8) * CHUNK);
}

__device__ void fetch(half *tile, const half *from, int n) {
#pragma unroll
  for (int i = 0; i < TILE * TILE / CHUNK; i += THREADS) {
    int row = (i + threadIdx.x) / 8, chunk = threadIdx.x % 8;
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(chunk_address(tile, row, chunk)),
                 "l"(from + row * n + chunk * CHUNK));
  }
}

__device__ void mma(float (&c)[4], const unsigned (&a)[4], const unsigned *b) {
  asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
               "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
               : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
               : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
}

__global__ void multiply(int n, const half *a, const half *b, float *c) {
  __shared__ __align__(128) half tile_a[2][TILE * TILE];
  __shared__ __align__(128) half tile_b[2][TILE * TILE];
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  int warp_row = warp / 2 * 32, warp_column = warp % 2 * 32;
  a += blockIdx.y * TILE * n;
  b += blockIdx.x * TILE;
  float sums[2][4][4] = {};

  fetch(tile_a[0], a, n);
  fetch(tile_b[0], b, n);
  asm volatile("cp.async.commit_group;");
  for (int start = 0, stage = 0; start < n; start += TILE, stage ^= 1) {
    if (start + TILE < n) {
      fetch(tile_a[stage ^ 1], a + start + TILE, n);
      fetch(tile_b[stage ^ 1], b + (start + TILE) * n, n);
    }
    asm volatile("cp.async.commit_group; cp.async.wait_group 1;" ::: "memory");
    __syncthreads();
#pragma unroll
    for (int k = 0; k < TILE; k += 16) {
      unsigned from_a[2][4], from_b[2][4];
#pragma unroll
      for (int i = 0; i < 2; i++) {
        unsigned *x = from_a[i], *y = from_b[i];
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(x[0]), "=r"(x[1]), "=r"(x[2]), "=r"(x[3])
                     : "r"(chunk_address(tile_a[stage], warp_row + 16 * i + lane % 16,
                                         k / CHUNK + lane / 16)));
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(y[0]), "=r"(y[1]), "=r"(y[2]), "=r"(y[3])
                     : "r"(chunk_address(tile_b[stage], k + lane % 16,
                                         warp_column / CHUNK + 2 * i + lane / 16)));
      }
#pragma unroll
      for (int i = 0; i < 2; i++)
#pragma unroll
        for (int j = 0; j < 4; j++) mma(sums[i][j], from_a[i], &from_b[j / 2][j % 2 * 2]);
    }
    __syncthreads();
  }

  c += (blockIdx.y * TILE + warp_row + lane / 4) * n + blockIdx.x * TILE + warp_column +
       lane % 4 * 2;
#pragma unroll
  for (int i = 0; i < 2; i++)
#pragma unroll
    for (int j = 0; j < 4; j++) {
      *(float2 *)&c[16 * i * n + 8 * j] = make_float2(sums[i][j][0], sums[i][j][1]);
      *(float2 *)&c[(16 * i + 8) * n + 8 * j] = make_float2(sums[i][j][2], sums[i][j][3]);
    }
}

void run(int n, const half *a, const half *b, float *c, float *) {
  multiply<<<dim3(n / TILE, n / TILE), THREADS>>>(n, a, b, c);
}

PRACTICE(mma_gemm) { describe_half_gemm(b, TILE); }

} // namespace mma_gemm

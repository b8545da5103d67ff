// Fragments, ldmatrix and cp.async are bounded and aligned like any access, to the last element.
// flags: -arch=sm_80
// only: emu (it faults)
// status: 66
#include <cstdio>
#include <mma.h>
using namespace nvcuda::wmma;

enum Access { ROWS, COLUMNS, STORE, LINES, COPY };

// The hash covers all that each thread has read.
__global__ void touch(Access access, unsigned char *bytes, unsigned offset, unsigned *hash) {
  __shared__ __align__(32) unsigned char stage[512];
  for (unsigned i = threadIdx.x; i < 512; i += 32) stage[i] = bytes[i];
  __syncwarp();
  unsigned line = (unsigned)__cvta_generic_to_shared(stage) + 16 * threadIdx.x, got[4] = {};
  fragment<matrix_a, 16, 16, 16, half, row_major> rows;
  fragment<matrix_a, 16, 16, 16, half, col_major> columns;
  fragment<accumulator, 16, 16, 16, float> sums;
  if (access == ROWS) {
    load_matrix_sync(rows, (half *)(bytes + offset), 16);
    memcpy(got, rows.x, sizeof got);
  } else if (access == COLUMNS) {
    load_matrix_sync(columns, (half *)(bytes + offset), 16);
    memcpy(got, columns.x, sizeof got);
  } else if (access == STORE) {
    fill_fragment(sums, threadIdx.x + 0.1f);
    store_matrix_sync((float *)(bytes + offset), sums, 16, mem_col_major);
    memcpy(got, bytes + 512 + 16 * threadIdx.x, sizeof got);
  } else if (access == LINES) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(got[0]), "=r"(got[1]), "=r"(got[2]), "=r"(got[3])
                 : "r"(line + offset)
                 : "memory");
  } else {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2; cp.async.wait_all;" ::"r"(line),
                 "l"(bytes + offset + 16 * threadIdx.x),
                 "r"(threadIdx.x < 30 ? 16 : 31 - threadIdx.x)
                 : "memory");
    memcpy(got, stage + 16 * threadIdx.x, sizeof got);
  }
  atomicAdd(hash, (got[0] + 3 * got[1] + 5 * got[2] + 7 * got[3]) * (2 * threadIdx.x + 1));
}

static void attempt(Access access, unsigned offset) {
  unsigned char pattern[1024], *bytes;
  unsigned *hash, result = 0;
  for (unsigned i = 0; i < sizeof pattern; i++) pattern[i] = i % 251;
  cudaMalloc(&bytes, sizeof pattern);
  cudaMalloc(&hash, sizeof *hash);
  cudaMemcpy(bytes, pattern, sizeof pattern, cudaMemcpyHostToDevice);
  cudaMemset(hash, 0, sizeof *hash);
  touch<<<1, 32>>>(access, bytes, offset, hash);
  cudaError_t status = cudaMemcpy(&result, hash, sizeof result, cudaMemcpyDeviceToHost);
  printf("%d at %u: %s, %08x\n", access, offset, cudaGetErrorName(status), result);
  cudaDeviceReset();
}

int main() {
  // Offsets that just fit, that just do not, and that are misaligned.
  const unsigned offsets[][3] = {{512, 516, 2}, {512, 514, 1}, {0, 4, 2}, {0, 2, 1}, {528, 544, 8}};
  for (int access = ROWS; access <= COPY; access++)
    for (unsigned offset : offsets[access]) attempt((Access)access, offset);
}

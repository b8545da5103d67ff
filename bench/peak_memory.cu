// Prints the process's peak memory after a tiny launch, a huge grid, and a huge allocation that is
// barely touched. The peak should follow the data touched, and so hardly move.
#include "measure.h"

// The first thread of each block marks one byte.
__global__ void mark(char *bytes, size_t stride) {
  if (threadIdx.x == 0) bytes[blockIdx.x * stride] = 1;
}

static void run(const char *label, unsigned blocks, size_t size, size_t stride) {
  char *bytes, last = 0;
  CUDA(cudaMalloc(&bytes, size));
  mark<<<blocks, 256>>>(bytes, stride);
  CUDA(cudaMemcpy(&last, bytes + (blocks - 1) * stride, 1, cudaMemcpyDeviceToHost));
  if (last != 1) FAIL("the last block did not run");
  CUDA(cudaFree(bytes));
  printf("%-44s %8.1f MiB\n", label, peak_mebibytes());
}

int main() {
  const size_t huge = size_t(32) << 30;
  run("peak memory: one block", 1, 1, 1);
  run("peak memory: then 2^28 threads", 1 << 20, 1 << 20, 1);
  run("peak memory: then 8 bytes of 32 GiB touched", 8, huge, huge / 8);
}

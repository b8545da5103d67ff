// Unoptimised, even a loop on a plain variable waits for another lane, warp or block.
// only: emu (it can hang a GPU)
// flags: -G
// env: CUEMU_THREADS=1
#include <cstdio>

__device__ int stage;

__global__ void relay() {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int turn = id == 64 ? 0 : id == 32 ? 1 : id == 1 ? 2 : id == 0 ? 3 : -1;
  if (turn < 0) return;
  while (stage != turn) continue;
  stage = turn + 1;
}

int main() {
  int reached;
  relay<<<2, 64>>>();
  cudaError_t status = cudaMemcpyFromSymbol(&reached, stage, sizeof reached);
  printf("%s %d\n", cudaGetErrorName(status), reached);
}

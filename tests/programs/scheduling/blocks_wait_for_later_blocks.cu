// Each block waits for the one after it, so with one worker all must be suspended in turn.
// only: emu (it can hang a GPU)
// env: CUEMU_THREADS=1
#include <cstdio>

const int quick_blocks = 300, waiting_blocks = 100;
__device__ volatile int counts[waiting_blocks];

__global__ void count_backwards() {
  int block = (int)blockIdx.x - quick_blocks; // by now a worker takes many blocks at a time
  if (block < 0) return;
  __shared__ int later;
  if (threadIdx.x == 40) {
    later = 0;
    while (block + 1 < waiting_blocks && !(later = counts[block + 1])) continue;
  }
  __syncthreads();
  if (threadIdx.x == 0) counts[block] = later + 1;
}

int main() {
  int first;
  count_backwards<<<quick_blocks + waiting_blocks, 64>>>();
  cudaError_t status = cudaMemcpyFromSymbol(&first, counts, sizeof first);
  printf("%s %d\n", cudaGetErrorName(status), first);
}

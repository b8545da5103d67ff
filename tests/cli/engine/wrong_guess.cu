// Compiled code guesses that a clamp leaves an index alone, which here it never does. Then nearly
// all of the time goes on the line with the atomic.
#include <cstdio>

const int BLOCKS = 2000, LAUNCHES = 100;
__device__ unsigned weights[32] = {1, 2, 3, 4}, counts[64];

__global__ void tally(int last) {
  unsigned weight = weights[min((int)threadIdx.x, last)];
  atomicAdd(&counts[threadIdx.x + weight], weight);
}

int main() {
  for (int launch = 0; launch < LAUNCHES; launch++) tally<<<BLOCKS, 32>>>(3);
  unsigned result[64], sum = 0;
  cudaMemcpyFromSymbol(result, counts, sizeof result);
  for (unsigned count : result) sum += count;
  printf("%u\n", sum / BLOCKS / LAUNCHES);
}

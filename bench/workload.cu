// A whole program whose work can take any shape, for comparing the engines from start to exit.
//
// usage: workload LAUNCHES BLOCKS STEPS
#include "measure.h"

#define CELLS 256

// Each block lets heat flow along a rod whose ends are held at 1 and 2, and reports its middle.
__global__ void heat_rod(long steps, float *middles) {
  __shared__ float rod[CELLS + 2];
  int cell = threadIdx.x + 1;
  rod[cell] = 1 + (cell + blockIdx.x) % 2;
  if (cell == 1) rod[0] = 1, rod[CELLS + 1] = 2;
  __syncthreads();
  for (long step = 0; step < steps; step++) {
    float next = 0.5f * rod[cell] + 0.25f * (rod[cell - 1] + rod[cell + 1]);
    __syncthreads();
    rod[cell] = next;
    __syncthreads();
  }
  if (cell == CELLS / 2) middles[blockIdx.x] = rod[cell];
}

int main(int argc, char **argv) {
  if (argc != 4) FAIL("usage: %s LAUNCHES BLOCKS STEPS", *argv);
  long launches = read_count(argv[1], "LAUNCHES"), blocks = read_count(argv[2], "BLOCKS");
  long steps = read_count(argv[3], "STEPS");
  float *middles;
  CUDA(cudaMallocManaged(&middles, blocks * sizeof *middles));
  for (long launch = 0; launch < launches; launch++) {
    heat_rod<<<blocks, CELLS>>>(steps, middles);
    CUDA(cudaGetLastError());
    CUDA(cudaDeviceSynchronize());
  }
  // By symmetry, one step takes the middle to the mean of the ends, and it stays close to that.
  for (long block = 0; block < blocks; block++)
    if (!(fabsf(middles[block] - 1.5f) < 0.01f)) FAIL("block %ld gave %g", block, middles[block]);
  CUDA(cudaFree(middles));
}

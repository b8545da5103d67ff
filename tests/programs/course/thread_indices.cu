// The built-in index variables in 1D, 2D and 3D launches.
// Each launch lets one block speak, so that the order of the lines is fixed.
#include <cstdio>

__global__ void report(unsigned speaker) {
  unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  if (block != speaker) return;
  printf("block (%u,%u,%u) of (%u,%u,%u) thread (%u,%u,%u) of (%u,%u,%u) global %u\n", blockIdx.x,
         blockIdx.y, blockIdx.z, gridDim.x, gridDim.y, gridDim.z, threadIdx.x, threadIdx.y,
         threadIdx.z, blockDim.x, blockDim.y, blockDim.z,
         block * blockDim.x * blockDim.y * blockDim.z + thread);
}

static void visit(const char *title, dim3 grid, dim3 block) {
  printf("%s\n", title);
  for (unsigned b = 0; b < grid.x * grid.y * grid.z; b++) {
    report<<<grid, block>>>(b);
    cudaDeviceSynchronize();
  }
}

int main() {
  visit("1D", 2, 4);
  visit("2D", dim3(2, 2), dim3(2, 2));
  visit("3D", dim3(1, 2, 2), dim3(3, 2, 2));
  printf("%s\n", cudaGetErrorName(cudaGetLastError()));
  return 0;
}

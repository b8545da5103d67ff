// Lesson 4: two-dimensional blocks and grids, for images and matrices.
//
// Try: make the block 8 by 2. Then remove one half of the bounds test, and see what goes wrong.
#include "check.h"

// Marks each pixel with a letter for the block that covers it.
__global__ void paint(char *image, int width, int height) {
  // x runs along a row. Threads that are neighbours in x then touch neighbouring addresses, which
  // a GPU serves with a single memory access.
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  int block = blockIdx.y * gridDim.x + blockIdx.x;

  // Memory is flat: row y starts after y whole rows.
  if (x < width && y < height) image[y * width + x] = 'A' + block;
}

int main() {
  const int width = 14, height = 7;
  char image[height][width], *device_image;
  CHECK(cudaMalloc(&device_image, sizeof image));

  // Round up in both directions. The blocks on the right and bottom edges stick out.
  dim3 block(4, 3);
  dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  paint<<<grid, block>>>(device_image, width, height);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(image, device_image, sizeof image, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(device_image));

  printf("%u by %u blocks of %u by %u threads:\n", grid.x, grid.y, block.x, block.y);
  for (int y = 0; y < height; y++) printf("%.*s\n", width, image[y]);
  return 0;
}

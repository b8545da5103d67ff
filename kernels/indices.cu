// Lesson 3: how a thread finds its element, in one, two and three dimensions.
//
// A launch is a grid of gridDim blocks, each of blockDim threads. blockIdx says which block a
// thread is in, and threadIdx where it is within that block. Each has an x, a y and a z.
#include "check.h"

// Each kernel marks its elements with a letter for the block that wrote them.
__global__ void mark_row(char *row, int width) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  if (x < width) row[x] = 'A' + blockIdx.x;
}

__global__ void mark_image(char *image, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  int block = blockIdx.y * gridDim.x + blockIdx.x;
  // Memory is flat: row y starts after y whole rows.
  if (x < width && y < height) image[y * width + x] = 'A' + block;
}

__global__ void mark_volume(char *volume, int width, int height, int depth) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  int z = blockIdx.z * blockDim.z + threadIdx.z;
  int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  // And slice z starts after z whole slices.
  if (x < width && y < height && z < depth) volume[(z * height + y) * width + x] = 'A' + block;
}

// Rounds up in each direction, so the blocks at the far edges stick out.
dim3 grid_for(dim3 size, dim3 block) {
  return dim3((size.x + block.x - 1) / block.x, (size.y + block.y - 1) / block.y,
              (size.z + block.z - 1) / block.z);
}

// Covers an array of this size with blocks, prints its slices side by side, and counts errors.
int cover(dim3 size, dim3 block) {
  char marks[100], *device_marks;
  const size_t bytes = size.x * size.y * size.z;
  CHECK(cudaMalloc(&device_marks, bytes));
  CHECK(cudaMemset(device_marks, '.', bytes)); // what no thread writes stays a dot
  dim3 grid = grid_for(size, block);
  if (size.z > 1)
    mark_volume<<<grid, block>>>(device_marks, size.x, size.y, size.z);
  else if (size.y > 1)
    mark_image<<<grid, block>>>(device_marks, size.x, size.y);
  else
    mark_row<<<grid, block>>>(device_marks, size.x);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(marks, device_marks, bytes, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(device_marks));

  printf("%ux%ux%u elements, by %ux%ux%u blocks of %ux%ux%u threads:\n", size.x, size.y, size.z,
         grid.x, grid.y, grid.z, block.x, block.y, block.z);
  int wrong = 0;
  for (unsigned y = 0; y < size.y; y++) {
    for (unsigned z = 0; z < size.z; z++) {
      const char *row = &marks[(z * size.y + y) * size.x];
      printf("  %.*s", (int)size.x, row);
      int first_block = (z / block.z * grid.y + y / block.y) * grid.x;
      for (unsigned x = 0; x < size.x; x++) wrong += row[x] - 'A' != first_block + int(x / block.x);
    }
    printf("\n");
  }
  return wrong;
}

int main() {
  int wrong = cover(dim3(14), dim3(4));
  wrong += cover(dim3(10, 7), dim3(4, 3));
  wrong += cover(dim3(6, 4, 3), dim3(4, 2, 2));
  printf("%d wrong\n", wrong);
  return wrong != 0;
}

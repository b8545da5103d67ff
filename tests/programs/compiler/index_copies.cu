// Copies of threadIdx and its siblings are ordinary values.
#include <cstdio>

__global__ void copies() {
  auto position = threadIdx;
  position.x += 10;
  const auto [width, height, depth] = blockDim;
  printf("%u of %u by %u by %u\n", position.x, width, height, depth);
}

int main() {
  dim3 blockDim(2);
  auto block = blockDim;
  copies<<<1, block>>>();
  return cudaDeviceSynchronize();
}

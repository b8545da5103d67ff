// What programs take for granted on Linux. .ci/macos builds this against Apple's headers.
#include <cstdint>
#include <cstdio>
#include <malloc.h>

__global__ void show(uint a, ushort b, ulong c, size_t size, uint64_t count, int64_t offset) {
  printf("%u %u %lu\n", a, b, c);
  printf("%d %d %d\n", (int)min(size, count), (int)max(offset, -9L), (int)max(offset + 9, size));
}

int main() {
  void *block = memalign(64, 100);
  printf("%d\n", (int)((uintptr_t)block % 64));
  free(block);
  show<<<1, 1>>>(1, 2, 3, 4, 5, -2);
  return cudaDeviceSynchronize();
}

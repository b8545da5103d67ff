// Memory that kernels allocate.
#include "common.h"

// says: write past the end: first[4] of 4 ints
// says: read before the start: second[-1] of 4 ints
__global__ void neighbours(int *out, int length) {
  int *first = (int *)malloc(length * sizeof(int)), *second = (int *)malloc(length * sizeof(int));
  first[length] = 1;         // finds: out-of-bounds
  *out = second[length - 5]; // finds: out-of-bounds
  free(first);
  free(second);
}

// says: read of freed memory: items[1]
__global__ void too_late(int *out) {
  int *items = (int *)malloc(8);
  items[1] = 1;
  free(items);
  // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): this is the bug to find
  *out = items[1]; // finds: use-after-free
}

// says: the 5 bytes that a kernel allocates here are never freed
__global__ void forgets(char **kept) { *kept = (char *)malloc(5); } // finds: leak

// The heap is used several times over.
__global__ void churns() {
  for (int round = 0; round < 20; round++) {
    size_t size = 30001 + 7 * round;
    char *bytes = (char *)malloc(size);
    bytes[0] = bytes[size - 1] = 1;
    free(bytes);
  }
}

int main() {
  neighbours<<<1, 1>>>(Ints(1), 4);
  too_late<<<1, 1>>>(Ints(1));
  forgets<<<1, 1>>>(Buffer<char *>(1));
  churns<<<1, 32>>>();
}

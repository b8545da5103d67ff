// Lesson 8: managed memory, which the host and the device both reach through one pointer.
//
// The data still travels, a page at a time as it is touched, but the program has no copies to
// write.
//
// usage: managed_memory [no-wait]
// only: emu (managed memory)
#include "check.h"

__global__ void triple(int *values, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) values[i] *= 3;
}

int main(int argc, char **argv) {
  const bool wait = !asked_for(argc, argv, "no-wait");
  const int n = 100000;
  int *values;
  CHECK(cudaMallocManaged(&values, n * sizeof(int)));
  for (int i = 0; i < n; i++) values[i] = i + 1;

  triple<<<(n + 255) / 256, 256>>>(values, n);
  CHECK(cudaGetLastError());

  // A copy back would have waited for the kernel. With no copy, the waiting is up to you.
  if (wait) CHECK(cudaDeviceSynchronize());

  int wrong = 0;
  for (int i = n - 1; i >= 0; i--) wrong += values[i] != 3 * (i + 1);
  printf("%d values tripled in place: %d wrong\n", n, wrong);
  CHECK(cudaFree(values));
  return wrong != 0;
}

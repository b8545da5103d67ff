// Lesson 1: a kernel is a function that many threads run at once.
//
// usage: hello [BLOCKS]
#include "check.h"

// __global__ marks a kernel: the host (the CPU) calls it, and the device (the GPU) runs it.
__global__ void hello() {
  // Nothing says which thread gets here first, so the order of these lines is not promised.
  printf("Hello from block %u, thread %u\n", blockIdx.x, threadIdx.x);
}

int main(int argc, char **argv) {
  int blocks = number_argument(argc, argv, "blocks", 1, 1000);
  printf("Hello from the host\n");

  // This asks for some blocks of four threads. Each thread runs the whole function.
  hello<<<blocks, 4>>>();
  CHECK(cudaGetLastError());

  // A launch returns at once. The threads' text appears only when the host waits for them.
  CHECK(cudaDeviceSynchronize());

  printf("Goodbye from the host\n");
  return 0;
}

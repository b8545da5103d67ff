// Lesson 1: a kernel is a function that many threads run at once.
//
// Try: remove the cudaDeviceSynchronize line. What is printed, and in which order?
#include "check.h"

// __global__ marks a kernel: the host (the CPU) calls it, and the device (the GPU) runs it.
__global__ void hello() { printf("Hello from thread %u\n", threadIdx.x); }

int main() {
  printf("Hello from the host\n");

  // <<<1, 4>>> asks for one block of four threads. Each of them runs the whole function.
  hello<<<1, 4>>>();
  CHECK(cudaGetLastError());

  // A launch returns at once. The threads' text appears only when the host waits for them.
  CHECK(cudaDeviceSynchronize());

  printf("Goodbye from the host\n");
  return 0;
}

// flags: parts/tickets.cu
// Without separate compilation, each file has its own inline and template variables.
#include <cstdio>

#include "parts/tickets.cuh"

__global__ void show() {
  int ticket = take_ticket();
  printf("ticket %d, total %d\n", ticket, total<int>);
}

int main() {
  take_elsewhere();
  show<<<1, 1>>>();
  return cudaDeviceSynchronize();
}

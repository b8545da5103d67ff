// A stray index reaches no other shared, constant or global variable.
// only: emu (a GPU overwrites the neighbour)
// status: 66
#include <cstdio>

__constant__ int table[4] = {1, 2, 3, 4}, other_table[4] = {9, 9, 9, 9};
__device__ int totals[4], other_totals[4];

__global__ void stray(int four) {
  __shared__ volatile int first[4], second[4];
  extern __shared__ volatile int dynamic[];
  second[0] = 5;
  first[four] = 6;
  dynamic[four] = 7;
  int entry = second[1] = table[four];
  *(volatile int *)&totals[four - 5] = 8;
  printf("%d %d %d %d\n", second[0], entry, other_table[four - 4], other_totals[3]);
}

int main() {
  stray<<<1, 1, 4>>>(4);
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}

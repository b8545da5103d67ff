// Lesson 9: warps, and what a branch costs.
//
// Threads run in warps of 32, called lanes, which share one instruction at a time. When the lanes
// of a warp disagree at a branch, the warp runs both sides in turn, with some lanes idle on each.
#include "check.h"

const int THREADS = 64, ROUNDS = 10;

// Threads take one side or the other in alternating runs of `run_length`.
__global__ void two_jobs(unsigned *values, int run_length, int rounds) {
  int i = threadIdx.x;
  unsigned value = i;
  if (i / run_length % 2 == 0) {
    for (int round = 0; round < rounds; round++) value = value * value + 1;
  } else {
    for (int round = 0; round < rounds; round++) value ^= value * 5 + round;
  }
  values[i] = value;
}

unsigned expected(unsigned value, bool first_side) {
  for (int round = 0; round < ROUNDS; round++)
    value = first_side ? value * value + 1 : value ^ (value * 5 + round);
  return value;
}

int main() {
  unsigned values[THREADS], *device_values;
  CHECK(cudaMalloc(&device_values, sizeof values));

  // Half of the threads take each side both times, but only whole warps do so for free.
  int wrong = 0;
  const int run_lengths[] = {4, 32};
  for (int run_length : run_lengths) {
    two_jobs<<<1, THREADS>>>(device_values, run_length, ROUNDS);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(values, device_values, sizeof values, cudaMemcpyDeviceToHost));

    printf("runs of %d (# took the first side):\n", run_length);
    for (int i = 0; i < THREADS; i++) {
      if (i % 32 == 0) printf("  warp %d  ", i / 32);
      putchar(values[i] == expected(i, true) ? '#' : '.');
      if (i % 32 == 31) putchar('\n');
      wrong += values[i] != expected(i, i / run_length % 2 == 0);
    }
  }
  CHECK(cudaFree(device_values));
  printf("%d wrong\n", wrong);
  return wrong != 0;
}

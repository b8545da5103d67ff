// Lesson 5: warps, and what a branch costs.
//
// Threads run in warps of 32, called lanes, which share one instruction at a time. When the lanes
// of a warp disagree at a branch, the warp runs both sides in turn, with some lanes idle on each.
//
// Try: runs of 16, and of 48. Which warps diverge?
#include "check.h"

const int WARPS = 2, THREADS = WARPS * 32;

// Threads take one side or the other in alternating runs of `run_length`.
__global__ void branch(int run_length, int *values, unsigned *votes) {
  int i = threadIdx.x;
  bool first_side = i / run_length % 2 == 0;

  // A ballot gathers one bit from each lane. 0xffffffff names the lanes that vote: all 32.
  unsigned vote = __ballot_sync(0xffffffff, first_side);
  if (i % warpSize == 0) votes[i / warpSize] = vote;

  if (first_side)
    values[i] = i * i;
  else
    values[i] = -i;
}

int main() {
  int *device_values;
  unsigned votes[WARPS], *device_votes;
  CHECK(cudaMalloc(&device_values, THREADS * sizeof(int)));
  CHECK(cudaMalloc(&device_votes, sizeof votes));

  // Half of the threads take each side every time, but only whole warps do so for free.
  const int run_lengths[] = {1, 8, 32};
  for (int run_length : run_lengths) {
    branch<<<1, THREADS>>>(run_length, device_values, device_votes);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(votes, device_votes, sizeof votes, cudaMemcpyDeviceToHost));

    printf("runs of %d:\n", run_length);
    for (int warp = 0; warp < WARPS; warp++) {
      printf("  warp %d  ", warp);
      for (int lane = 0; lane < 32; lane++) putchar(votes[warp] >> lane & 1 ? '#' : '.');
      bool united = votes[warp] == 0 || votes[warp] == 0xffffffff;
      printf("  %s\n", united ? "runs one side" : "diverges: runs both sides");
    }
  }
  CHECK(cudaFree(device_values));
  CHECK(cudaFree(device_votes));
  return 0;
}

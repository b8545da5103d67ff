// Prints what an empty launch costs, with and without waiting for it.
#include "measure.h"

__global__ void empty() {}

static double best_microseconds(bool wait_for_each) {
  const int rounds = 10, launches = 1000;
  double best = 1e9;
  for (int round = 0; round < rounds; round++) {
    double start = seconds_on(CLOCK_MONOTONIC);
    for (int i = 0; i < launches; i++) {
      empty<<<1, 1>>>();
      if (wait_for_each) CUDA(cudaDeviceSynchronize());
    }
    CUDA(cudaDeviceSynchronize());
    double each = (seconds_on(CLOCK_MONOTONIC) - start) * 1e6 / launches;
    if (each < best) best = each;
  }
  CUDA(cudaGetLastError());
  return best;
}

int main() {
  printf("%-44s %8.2f us\n", "empty launch with synchronize", best_microseconds(true));
  printf("%-44s %8.2f us\n", "empty launch, queued", best_microseconds(false));
}

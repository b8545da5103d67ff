// Prints what an empty launch costs, with and without waiting for it.
#include <vector>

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

static double microseconds_among(int stream_count) {
  std::vector<cudaStream_t> streams(stream_count);
  for (cudaStream_t &stream : streams) CUDA(cudaStreamCreate(&stream));
  double start = seconds_on(CLOCK_MONOTONIC);
  for (cudaStream_t stream : streams) empty<<<1, 1, 0, stream>>>();
  CUDA(cudaDeviceSynchronize());
  double each = (seconds_on(CLOCK_MONOTONIC) - start) * 1e6 / stream_count;
  for (cudaStream_t stream : streams) CUDA(cudaStreamDestroy(stream));
  return each;
}

int main() {
  printf("%-44s %8.2f us\n", "empty launch with synchronize", best_microseconds(true));
  printf("%-44s %8.2f us\n", "empty launch, queued", best_microseconds(false));
  printf("%-44s %8.2f us\n", "empty launch in each of 2,000 streams", microseconds_among(2000));
  printf("%-44s %8.2f us\n", "empty launch in each of 20,000 streams", microseconds_among(20000));
}

// Lesson 9: shuffles. The lanes of a warp read each other's variables, with no memory or barrier.
//
// Try: use __shfl_down_sync for the total. Only one lane ends up with the right answer: which?
#include "check.h"

// The mask names the lanes that take part. Each of them must make the call.
const unsigned ALL_LANES = 0xffffffff;

// Lanes trade with a partner 16, 8, 4, 2 and 1 away. After five steps all have the total.
__device__ int warp_total(int value) {
  for (int distance = 16; distance > 0; distance /= 2)
    value += __shfl_xor_sync(ALL_LANES, value, distance);
  return value;
}

// Each lane gets the sum of its own value and all before it.
__device__ int running_sum(int value, int lane) {
  for (int distance = 1; distance < 32; distance *= 2) {
    // The shuffle stays outside the `if`: the low lanes need no value, but others need theirs.
    int earlier = __shfl_up_sync(ALL_LANES, value, distance);
    if (lane >= distance) value += earlier;
  }
  return value;
}

struct Result {
  int value, mirrored, running, total;
};

__global__ void shuffle(Result *results) {
  int lane = threadIdx.x;
  int value = lane + 1;
  results[lane].value = value;
  results[lane].mirrored = __shfl_sync(ALL_LANES, value, 31 - lane); // read any lane by number
  results[lane].running = running_sum(value, lane);
  results[lane].total = warp_total(value);
}

int main() {
  Result results[32], *device_results;
  CHECK(cudaMalloc(&device_results, sizeof results));
  shuffle<<<1, 32>>>(device_results);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(results, device_results, sizeof results, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(device_results));

  printf("lane  value  mirrored  running sum  total\n");
  const int shown[] = {0, 1, 2, 3, 15, 16, 30, 31};
  for (int lane : shown) {
    const Result &r = results[lane];
    printf("%4d  %5d  %8d  %11d  %5d\n", lane, r.value, r.mirrored, r.running, r.total);
  }
  return 0;
}

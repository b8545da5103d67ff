// Lesson 14: streams and events. Copying one piece can overlap with computing another.
//
// A stream is a queue. Work in one stream runs in order; different streams promise nothing about
// each other, unless an event ties them together.
//
// usage: streams [no-event]
#include "check.h"

__global__ void square(int *values, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) values[i] *= values[i];
}

int main(int argc, char **argv) {
  const bool ordered = !asked_for(argc, argv, "no-event");
  const int pieces = 4, length = 4096, n = pieces * length;
  const size_t piece_bytes = length * sizeof(int);

  // A copy can only run in the background from pinned memory, which the system never moves.
  int *values, *device_values;
  CHECK(cudaMallocHost(&values, n * sizeof(int)));
  CHECK(cudaMalloc(&device_values, n * sizeof(int)));
  for (int i = 0; i < n; i++) values[i] = i;

  cudaStream_t copying, computing;
  cudaEvent_t arrived;
  CHECK(cudaStreamCreate(&copying));
  CHECK(cudaStreamCreate(&computing));
  CHECK(cudaEventCreateWithFlags(&arrived, cudaEventDisableTiming));

  // None of these calls waits. While one piece is squared, the next is already on its way.
  for (int piece = 0; piece < pieces; piece++) {
    int *host = values + piece * length, *device = device_values + piece * length;
    CHECK(cudaMemcpyAsync(device, host, piece_bytes, cudaMemcpyHostToDevice, copying));

    // The event marks this point in one queue, and the other queue waits until it is reached.
    CHECK(cudaEventRecord(arrived, copying));
    if (ordered) CHECK(cudaStreamWaitEvent(computing, arrived, 0));

    square<<<length / 256, 256, 0, computing>>>(device, length);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpyAsync(host, device, piece_bytes, cudaMemcpyDeviceToHost, computing));
  }
  CHECK(cudaStreamSynchronize(computing));

  int wrong = 0;
  for (int i = 0; i < n; i++) wrong += values[i] != i * i;
  printf("%d pieces of %d squares: %d wrong\n", pieces, length, wrong);

  CHECK(cudaEventDestroy(arrived));
  CHECK(cudaStreamDestroy(copying));
  CHECK(cudaStreamDestroy(computing));
  CHECK(cudaFree(device_values));
  CHECK(cudaFreeHost(values));
  return wrong != 0;
}

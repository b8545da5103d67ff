// Far more launches than a stream holds, passed between two streams by events, run in order.
#include "show.h"

__global__ void mix(unsigned *state, unsigned step) { *state = *state * 31 + step; }

int main() {
  unsigned *state, expected = 0;
  cudaStream_t streams[2];
  cudaEvent_t baton;
  cudaMalloc(&state, sizeof *state);
  cudaMemset(state, 0, sizeof *state);
  cudaEventCreateWithFlags(&baton, cudaEventDisableTiming);
  for (cudaStream_t &stream : streams) cudaStreamCreate(&stream);
  for (unsigned step = 0; step < 30000; step++) {
    cudaStream_t stream = streams[step / 10000 % 2];
    cudaStreamWaitEvent(stream, baton);
    mix<<<1, 1, 0, stream>>>(state, step);
    cudaEventRecord(baton, stream);
    expected = expected * 31 + step;
  }
  printf("in order: %d\n", fetch(state) == expected);
  return 0;
}

// Lesson 8: constant memory, for a small table that every thread reads and none writes.
//
// When all the lanes of a warp read the same entry, one read serves them all. Lanes that read
// different entries take turns.
#include "check.h"

const int N = 256, TAPS = 5;

// The host fills it in before the launch. There are 64 KB for all such variables.
__constant__ int weights[TAPS];

// Each output is a weighted sum of five neighbouring inputs.
__global__ void smooth(const int *input, int *output) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int sum = 0;
  // i differs from lane to lane and `tap` does not, so only `weights` suits constant memory.
  for (int tap = 0; tap < TAPS; tap++) sum += weights[tap] * input[i + tap];
  output[i] = sum;
}

int main() {
  const int bell[TAPS] = {1, 4, 6, 4, 1};
  int input[N + TAPS - 1], output[N];
  for (int i = 0; i < N + TAPS - 1; i++) input[i] = i % 16 == 6; // a spike now and then

  // The variable itself is the argument: it has no address that the host could use.
  CHECK(cudaMemcpyToSymbol(weights, bell, sizeof bell));

  int *device_input, *device_output;
  CHECK(cudaMalloc(&device_input, sizeof input));
  CHECK(cudaMalloc(&device_output, sizeof output));
  CHECK(cudaMemcpy(device_input, input, sizeof input, cudaMemcpyHostToDevice));
  smooth<<<N / 64, 64>>>(device_input, device_output);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(output, device_output, sizeof output, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(device_input));
  CHECK(cudaFree(device_output));

  int wrong = 0;
  for (int i = 0; i < N; i++) {
    int expected = 0;
    for (int tap = 0; tap < TAPS; tap++) expected += bell[tap] * input[i + tap];
    wrong += output[i] != expected;
  }
  printf("a spike becomes");
  for (int i = 0; i < 9; i++) printf(" %d", output[i]);
  printf("\n%d wrong\n", wrong);
  return wrong != 0;
}

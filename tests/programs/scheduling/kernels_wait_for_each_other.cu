// Two kernels in two streams pass a number back and forth on one worker.
// only: emu (it can hang a GPU)
// env: CUEMU_THREADS=1
#include <cstdio>

__device__ int ball;

__global__ void play(int side) {
  for (int turn = side; turn < 20; turn += 2) {
    while (atomicAdd(&ball, 0) != turn) __nanosleep(100);
    atomicExch(&ball, turn + 1);
  }
}

int main() {
  cudaStream_t streams[2];
  for (int side = 1; side >= 0; side--) {
    cudaStreamCreateWithFlags(&streams[side], cudaStreamNonBlocking);
    play<<<1, 1, 0, streams[side]>>>(side);
  }
  int turns;
  cudaError_t status = cudaDeviceSynchronize();
  cudaMemcpyFromSymbol(&turns, ball, sizeof turns);
  printf("%s %d\n", cudaGetErrorName(status), turns);
}

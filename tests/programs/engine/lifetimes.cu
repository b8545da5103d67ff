// Several streams share a kernel in two layouts, and the device is reset and the program ends while
// a compiler may be at work. tests/cli/engine_lifetimes.test runs this under `auto` too.
#include <cstdio>
#include <cstdlib>

const int streams = 4, threads = 64;

// Warps are at a barrier, paused or diverged whenever the compiled code arrives.
__global__ void rotate(unsigned *out, int rounds) {
  __shared__ unsigned ring[threads];
  unsigned t = threadIdx.y * blockDim.x + threadIdx.x, x = t;
  for (int round = 0; round < rounds; round++) {
    ring[t] = x;
    __syncthreads();
    x = ring[(t + 1) % threads];
#pragma unroll 1
    for (unsigned i = 0; i < t % 3; i++) x += i + 1;
    __syncthreads();
  }
  out[t] = x;
}

static int count_wrong(int rounds) {
  unsigned *out;
  cudaMallocManaged(&out, streams * threads * sizeof *out);
  for (int i = 0; i < streams; i++) {
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    rotate<<<1, i % 2 ? dim3(16, 4) : dim3(threads), 0, stream>>>(out + i * threads, rounds);
    cudaStreamDestroy(stream);
  }
  cudaDeviceSynchronize();
  unsigned gain = 0; // in going once round the ring
  for (int t = 0; t < threads; t++) gain += t % 3 == 2 ? 3 : t % 3;
  int wrong = 0;
  for (int i = 0; i < streams * threads; i++)
    wrong += out[i] != i % threads + rounds / threads * gain;
  return wrong;
}

int main(int argc, char **argv) {
  int rounds = threads * (argc > 1 ? (int)strtol(argv[1], nullptr, 10) : 10);
  int before = count_wrong(rounds);
  cudaDeviceReset();
  printf("%d %d\n", before, count_wrong(rounds));
}

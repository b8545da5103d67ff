// Ways for a run to go wrong, or never to end. The first argument picks one.
#include <cassert>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <unistd.h>
__global__ void overrun(int *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = i;
}
__global__ void wild(int *out, int *none) {
  int *p = threadIdx.x == 37 ? none : out;
  int v = *p;
  assert(v == 0);
}
__global__ void claim(int limit) { assert(threadIdx.x < limit); }
__global__ void stuck() {
  if (threadIdx.x == 40)
    __syncwarp();
  else
    __syncthreads();
}
__global__ void forever(long long *count) {
  for (long long turns = 0;; turns++) {
    *count = turns;
  }
}
int main(int, char **arguments) {
  const char *which = arguments[1];
  int *out;
  cudaMalloc(&out, 70 * sizeof(int));
  cudaMemset(out, 0, 70 * sizeof(int));
  if (!strcmp(which, "input")) puts(getchar() == EOF ? "read nothing" : "read something");
  puts("launching");
  fflush(stdout);
  if (!strcmp(which, "overrun")) overrun<<<4, 32>>>(out);
  if (!strcmp(which, "wild")) wild<<<1, 64>>>(out, nullptr);
  if (!strcmp(which, "claim")) claim<<<1, 32>>>(9);
  if (!strcmp(which, "stuck")) stuck<<<1, 128>>>();
  while (!strcmp(which, "host") && access("go", F_OK) != 0) usleep(1000);
  if (!strcmp(which, "forever") || !strcmp(which, "host")) forever<<<1, 1>>>((long long *)out);
  if (!strcmp(which, "crash")) raise(SIGSEGV);
  cudaError_t error = cudaDeviceSynchronize();
  cudaFree(out);
  return error ? 3 : 0;
}

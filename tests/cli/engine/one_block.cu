// One launch of one block, which goes on until the file `stop` appears, then checks its sums.
#include <cstdio>
#include <unistd.h>

__global__ void count(const volatile int *stop, int *wrong) {
  __shared__ unsigned seen[64];
  __shared__ int stopping;
  unsigned t = threadIdx.x, sum = 0, rounds = 0;
  do {
    for (unsigned i = 0; i < 1000; i++, rounds++) {
      seen[t] = rounds + t;
      __syncthreads();
      sum += seen[63 - t] - rounds;
      __syncthreads();
    }
    if (t == 0) stopping = *stop > 0;
    __syncthreads();
  } while (!stopping);
  if (sum != rounds * (63 - t)) *wrong = 1;
}

int main() {
  volatile int *flags;
  cudaMallocHost((void **)&flags, 2 * sizeof *flags);
  flags[1] = 0;
  flags[0] = 0;
  count<<<1, 64>>>(flags, (int *)flags + 1);
  // A flag that keeps changing shows that the kernel does not spin on it.
  while (access("stop", F_OK) != 0) {
    flags[0] = flags[0] - 1;
    usleep(1000);
  }
  flags[0] = 1;
  cudaDeviceSynchronize();
  puts(flags[1] ? "wrong" : "right");
}

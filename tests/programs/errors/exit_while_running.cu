// only: emu (the kernel never ends)
// status: 3
// env: CUEMU_EXPLAIN=0
// Exit does not wait for a kernel, and keeps its status. It may cut the compiler short too.
__device__ unsigned long long count;

__global__ void forever() {
  while (atomicAdd(&count, 1) + 1) {
  }
}

int main() {
  forever<<<64, 64>>>();
  forever<<<64, 64>>>();
  return 3;
}

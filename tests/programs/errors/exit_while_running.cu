// only: emu (the kernel never ends)
// status: 3
// Exit does not wait for a kernel, and keeps its status.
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

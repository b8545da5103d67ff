// The deadlock of emulator.md.
__global__ void stuck() {
  if (threadIdx.x % 32 < 16) __syncwarp();
  __syncthreads();
}

int main() {
  stuck<<<1, 64>>>();
  return cudaDeviceSynchronize() != cudaSuccess;
}

// only: emu (it overruns)
// env: CUEMU_STRICT=1
// status: 66
// An overrun that the launch survives fails a strict run all the same.
#include <cstdio>

__global__ void fill(int *out) { out[threadIdx.x] = 1; }

int main() {
  int *out;
  cudaMalloc(&out, 31 * sizeof(int));
  fill<<<1, 32>>>(out);
  printf("%s\n", cudaGetErrorString(cudaDeviceSynchronize()));
}

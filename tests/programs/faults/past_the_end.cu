// A missing guard: one warning for each line, and the program goes on.
// only: emu (a GPU may overwrite a neighbour)
// status: 66
#include <cstdio>

__global__ void twice(const int *in, int *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int value = in[i];
  out[i] = 2 * value + 1;
}

int main() {
  int host[128] = {}, *in, *out;
  cudaMalloc(&in, 90 * sizeof(int));
  cudaMalloc(&out, 100 * sizeof(int));
  for (int i = 0; i < 90; i++) host[i] = i;
  cudaMemcpy(in, host, 90 * sizeof(int), cudaMemcpyHostToDevice);
  for (int round = 0; round < 2; round++) twice<<<1, 128>>>(in, out);
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
  cudaMemcpy(host, out, 100 * sizeof(int), cudaMemcpyDeviceToHost);
  printf("%d %d %d\n", host[89], host[90], host[99]);
}

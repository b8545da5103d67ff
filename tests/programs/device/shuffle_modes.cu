// The four shuffle modes at widths 32, 8 and 2, including source lanes outside the segment.
#include <cstdio>

__global__ void shuffle(const int *in, int *out, int width, int operand) {
  int lane = threadIdx.x, v = in[lane];
  out[lane] = __shfl_sync(~0u, v, lane * 3 + operand, width);
  out[32 + lane] = __shfl_up_sync(~0u, v, operand, width);
  out[64 + lane] = __shfl_down_sync(~0u, v, operand, width);
  out[96 + lane] = __shfl_xor_sync(~0u, v, operand, width);
}

int main() {
  int h[128], *in, *out;
  for (int i = 0; i < 32; i++) h[i] = 10 + i;
  cudaMalloc(&in, 32 * sizeof(int));
  cudaMalloc(&out, sizeof h);
  cudaMemcpy(in, h, 32 * sizeof(int), cudaMemcpyHostToDevice);
  const char *modes[] = {"idx ", "up  ", "down", "xor "};
  const int trials[][2] = {{32, 0}, {32, 5}, {32, 31}, {8, 3}, {8, 9}, {2, 1}};
  for (auto &trial : trials) {
    shuffle<<<1, 32>>>(in, out, trial[0], trial[1]);
    cudaMemcpy(h, out, sizeof h, cudaMemcpyDeviceToHost);
    printf("width %d, operand %d\n", trial[0], trial[1]);
    for (int m = 0; m < 4; m++) {
      printf("  %s", modes[m]);
      for (int i = 0; i < 32; i++) printf(" %d", h[m * 32 + i]);
      printf("\n");
    }
  }
  return cudaGetLastError() != cudaSuccess;
}

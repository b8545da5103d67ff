// __reduce_*_sync, signed and unsigned, over the whole warp and over scattered lanes.
#include <cstdio>

__global__ void reduce(const int *in, unsigned mask, int *out) {
  int lane = threadIdx.x;
  if (!(mask >> lane & 1)) return;
  int s = in[lane], *r = out + lane * 8;
  unsigned u = s;
  r[0] = __reduce_add_sync(mask, u);
  r[1] = __reduce_min_sync(mask, s);
  r[2] = __reduce_max_sync(mask, s);
  r[3] = __reduce_min_sync(mask, u);
  r[4] = __reduce_max_sync(mask, u);
  r[5] = __reduce_and_sync(mask, u);
  r[6] = __reduce_or_sync(mask, u);
  r[7] = __reduce_xor_sync(mask, u);
}

int main() {
  int values[32], h[32][8], *in, *out;
  for (unsigned i = 0; i < 32; i++) values[i] = ((i + 1) * 0x9e3779b9u | 0x410) & ~0x20002u;
  cudaMalloc(&in, sizeof values);
  cudaMalloc(&out, sizeof h);
  cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
  const char *names[] = {"add", "smin", "smax", "umin", "umax", "and", "or", "xor"};
  for (unsigned mask : {0xffffffffu, 0x0000ff00u, 0x80010003u, 0x00000020u}) {
    reduce<<<1, 32>>>(in, mask, out);
    cudaMemcpy(h, out, sizeof h, cudaMemcpyDeviceToHost);
    for (int lane : {__builtin_ctz(mask), 31 - __builtin_clz(mask)}) {
      printf("mask %08x lane %2d:", mask, lane);
      for (int k = 0; k < 8; k++) printf(" %s %08x", names[k], h[lane][k]);
      printf("\n");
    }
  }
  return cudaGetLastError() != cudaSuccess;
}

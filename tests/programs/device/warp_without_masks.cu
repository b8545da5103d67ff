// The shuffles and votes of CUDA 8, which nvcc 13 rejects, act on the lanes that reach them.
#include <cstdio>

__global__ void legacy() {
  int lane = threadIdx.x;
  double sum = lane;
  for (int offset = 16; offset > 0; offset /= 2) sum += __shfl_down(sum, offset);
  int up = __shfl_up(lane, 2, 8), across = __shfl_xor(lane, 5);
  float first = __shfl(sum, 0);
  if (lane >= 12) return;
  unsigned odd = __ballot(lane & 1);
  int all = __all(lane < 12), any = __any(lane > 11);
  if (lane == 9 || lane == 10)
    printf("%d: sum %g up %d xor %d odd %x all %d any %d\n", lane, first, up, across, odd, all,
           any);
}

int main() {
  legacy<<<1, 32>>>();
  return cudaDeviceSynchronize() != cudaSuccess;
}

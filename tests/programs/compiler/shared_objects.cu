// __shared__ objects whose constructors nvcc leaves out.
#include <cstdio>

template <class T> struct Pair { T first = 1, second = 2; };

template <class T> __global__ void reverse() {
  __shared__ Pair<T> pairs[4], last;
  pairs[threadIdx.x].first = T(threadIdx.x);
  if (threadIdx.x == 3) last.second = 9;
  __syncthreads();
  printf("%d %d %d\n", (int)pairs[3 - threadIdx.x].first, (int)last.second, (int)sizeof pairs);
}

int main() {
  reverse<double><<<1, 4>>>();
  return cudaDeviceSynchronize();
}

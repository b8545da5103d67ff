// A variadic device function, with locals of its own, called with lists of different lengths.
// only: nvcc (clang has va_arg in device code only from version 22)
#include <cstdarg>
#include <cstdio>

__device__ __noinline__ double weighted_sum(int pairs, ...) {
  volatile double terms[4] = {};
  va_list list;
  va_start(list, pairs);
  for (int i = 0; i < pairs; i++) {
    int weight = va_arg(list, int);
    terms[i] = weight * va_arg(list, double);
  }
  va_end(list);
  return terms[0] + terms[1] + terms[2];
}

__global__ void sums(int x) {
  printf("%g %g %g\n", weighted_sum(1, x, 1.5), weighted_sum(3, x, 1.5, 2, 0.25, -x, 10.0),
         weighted_sum(0));
}

int main() {
  sums<<<1, 1>>>(3);
  return cudaDeviceSynchronize();
}

// flags: -w
// A number that is out of range saturates at 32 or 64 bits, and is then cut to a char or a short.
#include <cstdio>

#define SHOW(x)                                                                                    \
  printf("%d %d %d %d %d %u %lld %llu\n", (signed char)(x), (unsigned char)(x), (short)(x),        \
         (unsigned short)(x), (int)(x), (unsigned)(x), (long long)(x), (unsigned long long)(x))

template <class T> __device__ void show(T x) { SHOW(x); }
template <class T> __global__ void at_run_time(T x) { SHOW(x); }

__global__ void constants() {
  SHOW(INFINITY);
  SHOW(300.5F);
  show(-1e10);
  show(NAN);
}

template <class T> __host__ __device__ T smallest(T value) {
  T best = INFINITY;
  return value < best ? value : best;
}
__global__ void search(int value) { printf("smallest: %d\n", smallest(value)); }

int main() {
  volatile float bright = 300.5F;
  printf("on the host: %d %d\n", smallest(5), (unsigned char)bright);
  for (float x : {300.5F, -200.5F, 70000.5F, 1e20F, -INFINITY, NAN}) at_run_time<<<1, 1>>>(x);
  for (double x : {-200.5, 1e30, (double)NAN}) at_run_time<<<1, 1>>>(x);
  constants<<<1, 1>>>();
  search<<<1, 1>>>(5);
  return cudaDeviceSynchronize();
}

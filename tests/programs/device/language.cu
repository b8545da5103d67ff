// The built-in variables, vector layouts and qualifiers, and what needs no #include of its own.
#include <cassert>
#include <cstdio>
#include <device_launch_parameters.h>
#include <math_constants.h>
#include <memory>

#define LAYOUT(T) printf(" %zu/%zu", sizeof(T), alignof(T));
#define LAYOUTS(stem)                                                                              \
  printf(#stem ":");                                                                               \
  LAYOUT(stem##1) LAYOUT(stem##2) LAYOUT(stem##3)

struct __align__(32) Options {
  int scale;
};
struct Shape {
  __device__ virtual int corners() const = 0;
  __device__ virtual ~Shape() {}
};
struct Square : Shape {
  __device__ int corners() const override { return 4; }
};

__device__ __noinline__ unsigned volume(dim3 d) { return d.x * d.y * d.z; }
__device__ __forceinline__ unsigned digits(const uint3 &v) { return v.x * 100 + v.y * 10 + v.z; }

__global__ void __launch_bounds__(64, 2) indices(const __grid_constant__ Options options) {
  auto thread = threadIdx;
  dim3 direct(blockDim), copied = gridDim, assigned;
  assigned = blockIdx;
  uint3 block = blockIdx;
  if (digits(thread) != 321 || digits(blockIdx) != 102) return;
  printf("%u %u %u %u %u %u %u %d\n", thread.y, volume(direct), volume(copied), volume(blockDim),
         digits(assigned), block.z, min(threadIdx.x, blockDim.y) * options.scale, warpSize);
}

__global__ void library(int size) {
  __builtin_assume(size > 0);
  assert(size == 8);
  char *text = (char *)__builtin_assume_aligned(malloc(size), 16);
  memset(text, 0, size);
  memcpy(text, "copied!", size - 2);
  Shape *shape = new Square;
  long long before = clock64();
  __nanosleep(100);
  printf("%c%c %d %d %d\n", text[0], text[5], text[6], shape->corners(), clock64() >= before);
  printf("%a %a %x %g\n", CUDART_PI_F, CUDART_LN2_LO, __float_as_uint(CUDART_NAN_F), -CUDART_INF);
  delete shape;
  free(text);
}

int main() {
  // clang-format off
  LAYOUTS(char) LAYOUT(uchar4) LAYOUTS(short) LAYOUT(ushort4) LAYOUTS(int) LAYOUT(uint4) puts("");
  LAYOUTS(long) LAYOUT(ulong4_16a) LAYOUTS(longlong) LAYOUT(ulonglong4_32a) puts("");
  LAYOUTS(float) LAYOUT(float4) LAYOUTS(double) LAYOUT(double4_32a) LAYOUT(dim3) puts("");
  // clang-format on
  dim3 gridDim(2, 1, 3), blockDim(4, 3, 2);
  indices<<<gridDim, blockDim>>>(*std::make_shared<Options>(Options{5}));
  library<<<1, 1>>>(8);
  cudaError_t error = cudaDeviceSynchronize();
  printf("%d %d %d\n", atoi("12"), (int)strlen("abc"), time(NULL) > 0 && INT_MAX > 0);
  return error != cudaSuccess;
}

// Arithmetic that compiled code does once for a whole warp, in every layout of blocks, where it
// wraps round in the middle of a warp and where it does not. The host does it for each thread.
#include <climits>
#include <cstdio>
#include <initializer_list>

__host__ __device__ unsigned long long mixed(unsigned x, unsigned y, unsigned width, unsigned start,
                                             int stride, int divisor) {
  unsigned i = y * width + x + start, strided = x * stride + y + start;
  long long wide = (int)i;
  const unsigned long long terms[] = {i,
                                      (unsigned long long)wide,
                                      (unsigned long long)(int)strided * stride,
                                      strided * 3ULL,
                                      (x & 15) + (x >> 4),
                                      (i ^ 31) + (i | 32),
                                      (i << 2 | 3) >> 1,
                                      (unsigned)((int)i >> 5),
                                      i / divisor,
                                      i % divisor,
                                      (unsigned)((int)i / divisor),
                                      (start + 300 - x) >> 8,
                                      (int)i<stride, i >= 7U, (int)i> INT_MAX - 9,
                                      x <= 9 && y != 2,
                                      wide == -3,
                                      17 > x};
  unsigned long long sum = 0;
#pragma unroll
  for (unsigned long long term : terms) sum = (sum ^ sum >> 31) * 33 + term;
  return sum;
}

__global__ void mix(unsigned long long *out, unsigned start, int stride, int divisor) {
  unsigned x = threadIdx.x, y = threadIdx.y;
  float one_if_below; // a comparison's result is not always a predicate
  asm("set.lt.f32.s32 %0, %1, 5;" : "=f"(one_if_below) : "r"(x));
  out[(threadIdx.z * blockDim.y + y) * blockDim.x + x] =
      mixed(x, y, blockDim.x, start, stride, divisor) + __float_as_uint(one_if_below);
}

int main() {
  unsigned long long *out;
  cudaMallocManaged(&out, 1024 * sizeof *out);
  for (dim3 block : {dim3(1), dim3(77), dim3(64, 2, 2), dim3(16, 5), dim3(8, 4, 2), dim3(4, 19),
                     dim3(16, 3, 2)}) {
    int wrong = 0;
    for (unsigned start : {0U, 250U, 0x7fffffe0U, 0x7ffffff5U, 0xffffffe0U, 0xfffffff5U})
      for (int stride : {1, -7, 0x4000001})
        for (int divisor : {256, 3, -300}) {
          mix<<<1, block>>>(out, start, stride, divisor);
          cudaDeviceSynchronize();
          for (unsigned t = 0; t < block.x * block.y * block.z; t++) {
            unsigned x = t % block.x, y = t / block.x % block.y;
            wrong += out[t] != mixed(x, y, block.x, start, stride, divisor) + (x < 5) * 0x3f800000;
          }
        }
    printf("%ux%ux%u: %d wrong\n", block.x, block.y, block.z, wrong);
  }
  cudaFree(out);
}

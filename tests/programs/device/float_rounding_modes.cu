// Single-precision arithmetic and conversions to float in the four IEEE rounding modes, with
// ties, overflow, underflow and exact cancellation.
#include <cstdio>

struct Input {
  float a, b;
  double d;
  long long i;
};
const int n = 5, ops = 9;
__device__ Input inputs[n] = {{1.0f, 0x1p-24f, 0.1, 16777217},
                              {-0.7f, 3.0f, -1e300, -16777219},
                              {3e38f, 2e38f, 0x1.000001p0, 0x7fffffffffffffff},
                              {1e-30f, -1e-20f, 1e-50, 0x100000080000001},
                              {1.1f, -1.1f, -1e-40, -1}};
__device__ float4 results[n][ops];

#define MODES(f, ...)                                                                              \
  make_float4(f##_rn(__VA_ARGS__), f##_rz(__VA_ARGS__), f##_ru(__VA_ARGS__), f##_rd(__VA_ARGS__))

__device__ float4 fromInteger(long long i) {
  float towardZero;
  asm("cvt.rz.f32.s64 %0, %1;" : "=f"(towardZero) : "l"(i));
  return make_float4(__ll2float_rn(i), towardZero, __ll2float_ru(i), __ll2float_rd(i));
}

__device__ float4 fromInteger(unsigned u) {
  float towardZero;
  asm("cvt.rz.f32.u32 %0, %1;" : "=f"(towardZero) : "r"(u));
  return make_float4(__uint2float_rn(u), towardZero, __uint2float_ru(u), __uint2float_rd(u));
}

__global__ void evaluate() {
  Input in = inputs[threadIdx.x];
  float4 *r = results[threadIdx.x];
  r[0] = MODES(__fadd, in.a, in.b);
  r[1] = MODES(__fmul, in.a, in.b);
  r[2] = MODES(__fmaf, in.a, in.b, in.a);
  r[3] = MODES(__fdiv, in.a, in.b);
  r[4] = MODES(__frcp, in.a);
  r[5] = MODES(__fsqrt, fabsf(in.a));
  r[6] = MODES(__double2float, in.d);
  r[7] = fromInteger(in.i);
  r[8] = fromInteger((unsigned)in.i);
}

int main() {
  unsigned h[n][ops][4];
  evaluate<<<1, n>>>();
  cudaMemcpyFromSymbol(h, results, sizeof h);
  const char *names[ops] = {"add", "mul", "fma", "div", "rcp", "sqrt", "f64", "s64", "u32"};
  for (int op = 0; op < ops; op++) {
    for (int i = 0; i < n; i++) {
      unsigned *r = h[i][op];
      printf("%-4s %d: rn %08x rz %08x ru %08x rd %08x\n", names[op], i, r[0], r[1], r[2], r[3]);
    }
  }
  return cudaGetLastError() != cudaSuccess;
}

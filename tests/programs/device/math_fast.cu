// flags: --use_fast_math
// --use_fast_math puts approximations in place of some functions, which shows at their edges.
#include "table.h"

const int n = 4;
__device__ float xs[n] = {0.41f, 1.3f, 2.6f, -2};
__device__ float denormal = 1e-40f, huge = 0x1.8p126f;

__global__ void evaluate() {
  float x = xs[threadIdx.x], s, c;
  int row = 0;
  sincosf(x, &s, &c);
  // clang-format off
  ROW(sinf(x)) ROW(cos(x)) ROW(std::tan(x)) ROW(s) ROW(c) ROW(tanhf(x)) ROW(__tanhf(x))
  ROW(expf(x)) ROW(exp10f(x)) ROW(logf(x)) ROW(log2f(x)) ROW(log10f(x)) ROW(sqrtf(x))
  ROW(powf(x, x + 5)) ROW(fdividef(x * 1e30f, huge)) ROW(pow((double)x, x + 5.0))
  ROW(logf(denormal)) ROW(rsqrtf(denormal)) ROW(expf(-95 - x)) ROW(__fmul_rn(denormal, x))
  // clang-format on
}

int main() {
  evaluate<<<1, n>>>();
  printValues(3);
}

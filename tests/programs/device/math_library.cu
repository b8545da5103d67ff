// The math library in single and double precision, to as many digits as its error bounds allow.
#include <cstdio>

const int n = 3, maxOps = 32;
__device__ float inputs[n] = {0.28125f, 0.84375f, 2.71875f};
__device__ float floats[maxOps][n];
__device__ double doubles[maxOps][n];

// clang-format off
#define FUNCTIONS(X)                                                                           \
  X(sin(x)) X(cos(x)) X(tan(x)) X(sin(x * 1048576)) X(asin(x / 4)) X(acos(x / 4)) X(atan(x))   \
  X(atan2(-x, x - 1)) X(sinh(x)) X(cosh(x)) X(tanh(x)) X(asinh(x)) X(exp(x)) X(exp2(-x))       \
  X(expm1(x / 1024)) X(log(x)) X(log2(x)) X(log10(x)) X(log1p(x)) X(pow(x, x + 2)) X(cbrt(-x)) \
  X(hypot(x, x + 1)) X(erf(x)) X(erfc(x)) X(tgamma(x)) X(lgamma(x + 3))
// clang-format on

template <class T> __device__ void evaluate(T x, T (*out)[n]) {
  int row = 0;
#define STORE(e) out[row++][threadIdx.x] = e;
  FUNCTIONS(STORE)
}

__global__ void both() {
  evaluate<float>(inputs[threadIdx.x], floats);
  evaluate<double>(inputs[threadIdx.x], doubles);
}

int main() {
  float f[maxOps][n];
  double d[maxOps][n];
  both<<<1, n>>>();
  cudaMemcpyFromSymbol(f, floats, sizeof f);
  cudaMemcpyFromSymbol(d, doubles, sizeof d);
#define NAME(e) #e,
  int row = 0;
  for (const char *name : {FUNCTIONS(NAME)}) {
    printf("%-17s", name);
    for (float v : f[row]) printf(" %.4g", v);
    printf(" |");
    for (double v : d[row++]) printf(" %.11g", v);
    printf("\n");
  }
  return cudaGetLastError() != cudaSuccess;
}

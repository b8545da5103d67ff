// Correctly rounded double-precision operations, bit for bit, with directed rounding and denormals.
#include <cstdio>

const int n = 4, maxOps = 24;
__device__ double inputs[n][2] = {{0.1, 3}, {-2.5, 1e-17}, {1e308, 7.7}, {3e-310, -0.3}};
__device__ double results[maxOps][n];

// clang-format off
#define OPERATIONS(X)                                                                         \
  X(a + b) X(a / b) X(sqrt(fabs(a))) X(fma(a, b, -a)) X(__dmul_rn(a, b)) X(__dadd_ru(a, b))   \
  X(__dadd_rd(a, b)) X(__dmul_rz(a, b)) X(__dmul_ru(a, b)) X(__ddiv_rd(a, b)) X(__drcp_ru(b)) \
  X(__dsqrt_rz(fabs(b))) X(__fma_rd(a, b, b)) X(rint(a)) X(round(a)) X(floor(a)) X(ceil(b))   \
  X(fmod(a, b)) X(fmin(a, b)) X((float)a) X(__ll2double_ru(__double_as_longlong(a)))          \
  X(__hiloint2double(__double2hiint(a), __double2loint(b)))
// clang-format on

__global__ void evaluate() {
  int t = threadIdx.x, row = 0;
  double a = inputs[t][0], b = inputs[t][1];
#define STORE(e) results[row++][t] = e;
  OPERATIONS(STORE)
}

int main() {
  unsigned long long h[maxOps][n];
  evaluate<<<1, n>>>();
  cudaMemcpyFromSymbol(h, results, sizeof h);
#define NAME(e) #e,
  int row = 0;
  for (const char *name : {OPERATIONS(NAME)}) {
    for (unsigned long long bits : h[row++]) printf("%016llx ", bits);
    printf("%s\n", name);
  }
  return cudaGetLastError() != cudaSuccess;
}

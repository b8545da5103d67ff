// The approximate intrinsics to four digits, and their documented special cases.
#include <cstdio>

const int n = 4, maxOps = 20;
__device__ float inputs[n] = {0.40625f, 0.78125f, 1.34375f, 2.65625f};
__device__ float huge = 0x1.8p126f, zero = 0;
__device__ float results[maxOps][n];

// The expressions are printed as they are written.
// clang-format off
#define FUNCTIONS(X)                                                                    \
  X(__sinf(x)) X(__cosf(x)) X(__tanf(x)) X(sine) X(cosine) X(__expf(x)) X(__exp10f(-x)) \
  X(__logf(x)) X(__log2f(x)) X(__log10f(x)) X(__powf(x, 2.5f)) X(__fdividef(1.1f, x))   \
  X(rsqrtf(x)) X(__frsqrt_rn(x)) X(__fdividef(x * 1e30f, huge)) X(__logf(x * zero))     \
  X(__expf(-x * 1000)) X(__expf(x * 1000)) X(rsqrtf(x * zero))
// clang-format on

__global__ void evaluate() {
  float x = inputs[threadIdx.x], sine, cosine;
  __sincosf(-x, &sine, &cosine);
  int row = 0;
#define STORE(e) results[row++][threadIdx.x] = e;
  FUNCTIONS(STORE)
}

int main() {
  float h[maxOps][n];
  evaluate<<<1, n>>>();
  cudaMemcpyFromSymbol(h, results, sizeof h);
#define NAME(e) #e,
  int row = 0;
  for (const char *name : {FUNCTIONS(NAME)}) {
    printf("%-28s", name);
    for (float v : h[row++]) printf(" %.4g", v);
    printf("\n");
  }
  return cudaGetLastError() != cudaSuccess;
}

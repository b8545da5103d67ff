// Bit counting, high and 24-bit multiplies, halving adds, funnel shifts and byte permutes on
// boundary values.
#include <cstdio>

const int n = 7, maxOps = 32;
__device__ unsigned inputs[n] = {0, 1, 0xffffffff, 0x80000000, 0x7fffffff, 0x00800020, 0xdeadbeef};

// clang-format off
#define OPERATIONS(X)                                                                             \
  X(__popc(a)) X(__clz(a)) X(__ffs(a)) X(__brev(a)) X(__popcll(wide)) X(__clzll(wide))            \
  X(__ffsll(wide)) X(__brevll(wide) >> 16) X(__mulhi(a, b)) X(__umulhi(a, b)) X(__mul24(a, b))    \
  X(__umul24(a, b)) X(__mul64hi(wide, ~wide)) X(__umul64hi(wide, ~wide))                          \
  X(__hadd((int)a, (int)b)) X(__rhadd(a, b)) X(__uhadd(a, b)) X(__urhadd(a, b)) X(__sad(a, b, 5)) \
  X(__usad(a, b, 5)) X(__funnelshift_l(a, b, b)) X(__funnelshift_lc(a, b, b))                     \
  X(__funnelshift_r(a, b, b)) X(__funnelshift_rc(a, b, b)) X(__byte_perm(a, b, 0x5274))           \
  X(__byte_perm(a, b, b & 0x7777))
// clang-format on

__global__ void evaluate(unsigned *out) {
  int t = threadIdx.x, row = 0;
  unsigned a = inputs[t], b = inputs[(t + 3) % n];
  unsigned long long wide = (unsigned long long)a << 32 | (a & b);
#define STORE(e) out[row++ * n + t] = e;
  OPERATIONS(STORE)
}

int main() {
  unsigned h[maxOps][n], *out;
  cudaMalloc(&out, sizeof h);
  cudaMemset(out, 0, sizeof h);
  evaluate<<<1, n>>>(out);
  cudaMemcpy(h, out, sizeof h, cudaMemcpyDeviceToHost);
#define NAME(e) #e,
  int row = 0;
  for (const char *name : {OPERATIONS(NAME)}) {
    printf("%-30s", name);
    for (unsigned v : h[row++]) printf(" %8x", v);
    printf("\n");
  }
  return cudaGetLastError() != cudaSuccess;
}

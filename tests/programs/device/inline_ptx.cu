// Inline PTX: lop3, prmt with sign replication, bit fields, a carry chain, lane registers, and
// blocks in braces that declare the same local register names.
#include <cstdio>

const int n = 6, ops = 13;
__device__ unsigned inputs[n] = {0x12345678, 0xffffffff, 0x80f07f01, 0, 0xdeadbeef, 0x0000ff80};
__device__ unsigned results[n][ops];

__device__ __forceinline__ unsigned distance(unsigned a, unsigned b) {
  unsigned r;
  asm("{\n"
      "  .reg .pred p;\n"
      "  .reg .u32 t;\n"
      "  setp.lt.u32 p, %1, %2;\n"
      "  sub.u32 t, %1, %2;\n"
      "  @p sub.u32 t, %2, %1;\n"
      "  mov.u32 %0, t;\n"
      "}"
      : "=r"(r)
      : "r"(a), "r"(b));
  return r;
}

__global__ void evaluate() {
  unsigned t = threadIdx.x, *r = results[t];
  unsigned a = inputs[t], b = inputs[(t + 1) % n], c = inputs[(t + 2) % n];
  asm("lop3.b32 %0, %1, %2, %3, 0xe8;" : "=r"(r[0]) : "r"(a), "r"(b), "r"(c));
  asm("lop3.b32 %0, %1, %2, %3, 0x1b;" : "=r"(r[1]) : "r"(a), "r"(b), "r"(c));
  asm("prmt.b32 %0, %1, %2, 0xb481;" : "=r"(r[2]) : "r"(a), "r"(b));
  asm("bfe.u32 %0, %1, %2, 12;" : "=r"(r[3]) : "r"(a), "r"(t * 6));
  asm("bfe.s32 %0, %1, %2, 12;" : "=r"(r[4]) : "r"(a), "r"(t * 6));
  asm("bfi.b32 %0, %1, %2, %3, 8;" : "=r"(r[5]) : "r"(a), "r"(b), "r"(t * 6));
  unsigned low = a, mid = b, high = c;
  asm("add.cc.u32 %0, %0, %3;\n"
      "addc.cc.u32 %1, %1, 0;\n"
      "addc.u32 %2, %2, 0;"
      : "+r"(low), "+r"(mid), "+r"(high)
      : "r"(inputs[1]));
  r[6] = low, r[7] = mid, r[8] = high;
  asm("mov.u32 %0, %%laneid;" : "=r"(r[9]));
  asm("mov.u32 %0, %%lanemask_lt;" : "=r"(r[10]));
  asm("shl.b32 %0, %1, %2;" : "=r"(r[11]) : "r"(a), "r"(t * 10));
  r[12] = distance(distance(a, b), c);
}

int main() {
  unsigned h[n][ops];
  evaluate<<<1, n>>>();
  cudaMemcpyFromSymbol(h, results, sizeof h);
  const char *names[ops] = {"lop3 e8",     "lop3 1b", "prmt",    "bfe.u32", "bfe.s32",
                            "bfi",         "add.cc",  "addc.cc", "addc",    "laneid",
                            "lanemask_lt", "shl",     "braces"};
  for (int op = 0; op < ops; op++) {
    printf("%-11s", names[op]);
    for (auto &r : h) printf(" %08x", r[op]);
    printf("\n");
  }
  return cudaGetLastError() != cudaSuccess;
}

// Decoding picks cheaper operations where it sees an operand's origin. Each case gives the same
// instructions one operand in plain sight and the same one hidden in memory, and they must agree.
// flags: -arch=sm_80
#include <cstdio>

template <class T> __device__ T hidden(T value) {
  volatile T kept = value;
  return kept;
}

// `before` makes the word t from %1 and %2, and `after` makes %0 from those three.
#define REGISTERS "{ .reg .b16 l, h; .reg .b32 t; .reg .b64 w; .reg .pred p; "
#define CASE(name, before, after)                                                                  \
  {                                                                                                \
    unsigned seen, unseen, t;                                                                      \
    asm(REGISTERS before after "}" : "=r"(seen) : "r"(a), "r"(b));                                 \
    asm(REGISTERS before "mov.b32 %0, t; }" : "=r"(t) : "r"(a), "r"(b));                           \
    asm(REGISTERS "mov.b32 t, %3;" after "}" : "=r"(unseen) : "r"(a), "r"(b), "r"(hidden(t)));     \
    if (seen != unseen) printf(name " of %08x, %08x is %08x, not %08x\n", a, b, seen, unseen);     \
    cases++;                                                                                       \
  }
#define PERMUTE(selector)                                                                          \
  CASE("prmt " #selector, "mov.b32 t, " #selector ";", "prmt.b32 %0, %1, %2, t;")
#define HALF_CASES(T, ones)                                                                        \
  CASE(T " factor", "mov.b32 t, " ones ";", "fma.rn." T "x2 %0, %1, t, %2;")                       \
  CASE(T " first factor", "mov.b32 t, " ones ";", "fma.rn." T "x2 %0, t, %1, %2;")                 \
  CASE(T " zeros", "mov.b32 t, 0x8000;", "fma.rn." T "x2 %0, %1, %2, t;")                          \
  CASE(T " rounded", "cvt.rn." T "x2.f32 t, %1, %2;", "fma.rn." T "x2 %0, t, %2, t;")              \
  CASE(T " upper", "cvt.rn." T "x2.f32 t, %1, %2;", "mov.b32 {l, h}, t; cvt.f32." T " %0, h;")     \
  CASE(T " overwritten",                                                                           \
       "mov.b32 t, %1; cvt.rn." T ".f32 l, t; mov.b32 t, %2; mov.b32 t, {l, l};",                  \
       "max." T "x2 %0, t, %2;")

__device__ unsigned scrambled(unsigned n) {
  n *= 0x9e3779b9;
  return (n ^ n >> 15) * 0x85ebca6b;
}

__global__ void compare(int *total) {
  const unsigned edges[] = {0,          0x80008000, 0x7f807c00, 0xff80fc00,
                            0x7fffffff, 0x7f800001, 0x00018001, 0x3f803c00};
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x, cases = 0;
  unsigned a = i < 64 ? edges[i % 8] : scrambled(i), b = i < 64 ? edges[i / 8] : scrambled(a);
  PERMUTE(0x5410)
  PERMUTE(0x7632)
  PERMUTE(0x0123)
  PERMUTE(0x3210)
  PERMUTE(0x6543)
  PERMUTE(0x7700)
  PERMUTE(0x91b3)
  HALF_CASES("f16", "0xbc003c00")
  HALF_CASES("bf16", "0xbf803f80")
  CASE("truth", "set.lt.f16x2.f16x2 t, %1, %2;", "fma.rn.f16x2 %0, t, %1, %2;")
  CASE("quotient", "mov.b32 t, 35;", "mul.wide.u32 w, %1, %2; shr.u64 w, w, t; cvt.u32.u64 %0, w;")
  atomicAdd(total, cases);
}

// A warp with one large angle takes another way, which must not change the other lanes' results.
__global__ void angles(int *total) {
  double x = threadIdx.x * 0.77 - 9, beside_large = hidden(threadIdx.x == 5 ? 1e22 : x);
  bool same = sin(beside_large) == sin(x) && cos(beside_large) == cos(x) &&
              tan(beside_large) == tan(x) && sinpi(beside_large) == sinpi(x);
  atomicAdd(total, same);
  double sine = sin(beside_large);
  if (threadIdx.x == 5) printf("sin(1e22) is %.12f\n", sine);
}

int main() {
  int *total, count;
  cudaMalloc(&total, sizeof count);
  cudaMemset(total, 0, sizeof count);
  compare<<<16, 256>>>(total);
  cudaMemcpy(&count, total, sizeof count, cudaMemcpyDeviceToHost);
  printf("%d comparisons\n", count);
  cudaMemset(total, 0, sizeof count);
  angles<<<1, 32>>>(total);
  cudaMemcpy(&count, total, sizeof count, cudaMemcpyDeviceToHost);
  printf("%d lanes are as they were\n", count);
  cudaFree(total);
}

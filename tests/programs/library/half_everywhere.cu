// The 16-bit formats give a GPU's bits on the host and on the device. Each line is one family of
// functions, as a hash of its results on edge values and scattered ones.
#include <cstdio>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

const int count = 2048, families = 6;
const char *const names[families] = {"from floats", "integers",    "arithmetic",
                                     "pairs",       "comparisons", "device only"};

__host__ __device__ unsigned short operand(unsigned i, unsigned place) {
  const unsigned short edges[] = {0, 1, 0x3c00, 0x3f80, 0x7bff, 0x7c00, 0x7f80, 0x7fc1};
  unsigned edge = i >> 4 * place;
  return i < 256 ? edges[edge % 8] | (edge & 8) << 12 : i * i * 2654435761U >> (9 + 7 * place);
}

struct Hash {
  unsigned value;
  template <class T> __host__ __device__ Hash &operator<<(T result) {
    unsigned long long bits = 0;
    memcpy(&bits, &result, sizeof result);
    value = (value ^ unsigned(bits ^ bits >> 32)) * 16777619U;
    value ^= value >> 15;
    return *this;
  }
};

#define EVALUATE(name, T, Pair)                                                                    \
  __host__ __device__ void evaluate_##name(unsigned i, Hash *hashes) {                             \
    T a = __ushort_as_##name(operand(i, 0)), b = __ushort_as_##name(operand(i, 1)), c = a;         \
    Pair p(a, b), q = __lowhigh2highlow(p), r = p;                                                 \
    float x = float(a) * 1.0007F;                                                                  \
    long long n = (long long)((i * 0x9e3779b97f4a7c15ULL)) >> i % 64;                              \
    hashes[0] << T(x) << __float2##name##_rz(x) << __float2##name##_ru(x)                          \
              << __float2##name##_rd(x) << T(x * (1 + 1e-12)) << T(half(b)) << T(nv_bfloat16(b));  \
    hashes[1] << T(n) << T((unsigned long long)n) << T(int(n)) << T(short(n)) << int(a)            \
              << unsigned(a) << short(a) << (long long)a << (unsigned char)a << (signed char)a     \
              << bool(a);                                                                          \
    hashes[2] << a + b << a - b << a * b << -a << c++ << (c *= b) << __hmin(a, b) << __hmax(a, b)  \
              << __habs(b) << __hadd_sat(a, b) << __hmul_rn(a, b);                                 \
    hashes[3] << p + q << p * q << -p << --r << __hmin2(p, q) << __hsub2_sat(p, q)                 \
              << __highs2##name##2(p, q) << __floats2##name##2_rn(x, 1);                           \
    hashes[4] << (a == b) << (a != b) << (a < b) << (p >= q) << (p != q) << __hne(a, b)            \
              << __hequ(a, b) << __hleu2(p, q) << __hgt2_mask(p, q) << __hisnan2(p)                \
              << __hisinf(a);                                                                      \
  }                                                                                                \
  __global__ void run_##name(unsigned *sums) {                                                     \
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;                                            \
    Hash hashes[families] = {};                                                                    \
    evaluate_##name(i, hashes);                                                                    \
    T a = __ushort_as_##name(operand(i, 0)), b = __ushort_as_##name(operand(i, 1));                \
    Pair p(a, b), q(b, a);                                                                         \
    hashes[5] << __hfma(a, b, a) << __hfma2_relu(p, q, p) << __hfma_sat(a, b, b)                   \
              << __hcmadd(p, q, p) << h2rint(p) << hceil(a) << __##name##2int_ru(a)                \
              << __##name##2ushort_rn(a) << __uint2##name##_rd(i * i * i)                          \
              << __shfl_xor_sync(~0U, p, 3) << __shfl_down_sync(~0U, a, 1, 8);                     \
    T x = 0.75F + i % 4;                                                                           \
    hashes[5] << __hmax_nan(a, b) << hexp(x) << hexp10(x) << hlog(x) << hlog2(x) << hsin(x)        \
              << hcos(x) << hrsqrt(x) << htanh(x) << h2sqrt(Pair(x, x + x)) << hrcp(x)             \
              << x / (x + x * x);                                                                  \
    for (int family = 0; family < families; family++)                                              \
      atomicAdd(&sums[family], hashes[family].value);                                              \
  }
EVALUATE(half, half, half2)
EVALUATE(bfloat16, nv_bfloat16, nv_bfloat162)

int main() {
  unsigned *sums, on_device[2][families] = {}, on_host[2][families] = {};
  cudaMalloc(&sums, sizeof on_device);
  cudaMemset(sums, 0, sizeof on_device);
  run_half<<<count / 128, 128>>>(sums);
  run_bfloat16<<<count / 128, 128>>>(sums + families);
  cudaMemcpy(on_device, sums, sizeof on_device, cudaMemcpyDeviceToHost);
  for (int format = 0; format < 2; format++) {
    for (unsigned i = 0; i < count; i++) {
      Hash hashes[families] = {};
      (format ? evaluate_bfloat16 : evaluate_half)(i, hashes);
      for (int family = 0; family < families; family++)
        on_host[format][family] += hashes[family].value;
    }
    for (int family = 0; family < families; family++)
      printf("%s %s: device %08x, host %08x\n", format ? "bf16" : "f16", names[family],
             on_device[format][family], on_host[format][family]);
  }
  return cudaGetLastError() != cudaSuccess;
}

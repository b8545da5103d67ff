// A matrix product adds its terms in the order of K, each rounded as a float, on every CPU. That
// holds for any bits, and whichever registers a product shares with the one before.
// flags: -arch=sm_80
// only: emu (GPUs round in ways of their own)
#include <cmath>
#include <cstdio>
#include <cstring>
#include <cuda_fp16.h>

enum Form { F16, BF16, TF32, HALF_SUMS, FORMS };
enum { REGISTERS = 16, LANES = 32 };
struct Registers {
  unsigned r[REGISTERS][LANES];
};

// X(first register of A, of B, and of the sums). The fourth overwrites the A that the fifth reads.
#define PRODUCTS(X) X(0, 4, 8) X(0, 6, 12) X(8, 6, 0) X(0, 4, 0) X(0, 4, 12)

#define FLOAT_SUMS(types, a, b, d)                                                                 \
  asm volatile("mma.sync.aligned." types " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9},"          \
               " {%0, %1, %2, %3};"                                                                \
               : "+r"(r[d]), "+r"(r[d + 1]), "+r"(r[d + 2]), "+r"(r[d + 3])                        \
               : "r"(r[a]), "r"(r[a + 1]), "r"(r[a + 2]), "r"(r[a + 3]), "r"(r[b]),                \
                 "r"(r[b + 1]));
#define OF_F16(...) FLOAT_SUMS("m16n8k16.row.col.f32.f16.f16.f32", __VA_ARGS__)
#define OF_BF16(...) FLOAT_SUMS("m16n8k16.row.col.f32.bf16.bf16.f32", __VA_ARGS__)
#define OF_TF32(...) FLOAT_SUMS("m16n8k8.row.col.f32.tf32.tf32.f32", __VA_ARGS__)
#define INTO_HALVES(a, b, d)                                                                       \
  asm volatile("mma.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 {%0, %1}, {%2, %3, %4, %5},"     \
               " {%6, %7}, {%0, %1};"                                                              \
               : "+r"(r[d]), "+r"(r[d + 1])                                                        \
               : "r"(r[a]), "r"(r[a + 1]), "r"(r[a + 2]), "r"(r[a + 3]), "r"(r[b]),                \
                 "r"(r[b + 1]));

__global__ void multiply(Form form, Registers *registers) {
  unsigned r[REGISTERS];
  for (int i = 0; i < REGISTERS; i++) r[i] = registers->r[i][threadIdx.x];
  if (form == F16) {
    PRODUCTS(OF_F16)
  } else if (form == BF16) {
    PRODUCTS(OF_BF16)
  } else if (form == TF32) {
    PRODUCTS(OF_TF32)
  } else {
    PRODUCTS(INTO_HALVES)
  }
  for (int i = 0; i < REGISTERS; i++) registers->r[i][threadIdx.x] = r[i];
}

static float float_of(unsigned bits) {
  float x;
  memcpy(&x, &bits, sizeof x);
  return x;
}

static float half_of(unsigned word, int upper) {
  return __half2float(__half(__half_raw{(unsigned short)(word >> 16 * upper)}));
}

// Element k of a line, whose tiles along K are `apart` registers apart.
static float element(const Registers &in, Form form, int first, int apart, int line, int k) {
  if (form == TF32) return float_of(in.r[first + k / 4 * apart][4 * line + k % 4] & ~0x1fffU);
  unsigned word = in.r[first + k / 8 * apart][4 * line + k / 2 % 4];
  return form == BF16 ? float_of(word >> 16 * (k % 2) << 16) : half_of(word, k % 2);
}

static void expect_product(Registers &out, Form form, int a, int b, int d) {
  const Registers in = out;
  for (int row = 0; row < 16; row++)
    for (int column = 0; column < 8; column++) {
      int lane = row % 8 * 4 + column / 2, odd = column % 2;
      int at = form == HALF_SUMS ? d + row / 8 : d + row / 8 * 2 + odd;
      float sum = form == HALF_SUMS ? half_of(in.r[at][lane], odd) : float_of(in.r[at][lane]);
      for (int k = 0; k < (form == TF32 ? 8 : 16); k++) {
        volatile float term =
            element(in, form, a + row / 8, 2, row % 8, k) * element(in, form, b, 1, column, k);
        sum += term;
      }
      if (std::isnan(sum)) sum = float_of(0x7fffffff);
      unsigned short half = std::isnan(sum) ? 0x7fff : __half_raw(__float2half(sum)).x;
      if (form == HALF_SUMS)
        memcpy((char *)&out.r[at][lane] + 2 * odd, &half, sizeof half);
      else
        memcpy(&out.r[at][lane], &sum, sizeof sum);
    }
}

int main() {
  // Each 16 bits lie in one of these ranges, with either sign: moderate numbers, then those whose
  // products as bf16 are about the least and the greatest floats, subnormal halves, and any.
  const unsigned ranges[][2] = {{0x3400, 0x0c00}, {0x1f80, 0x100}, {0x1a00, 0x400}, {0x5e80, 0x100},
                                {0x5f00, 0x0100}, {0x0000, 0x600}, {0x0000, 0x8000}};
  Registers *device, got, wanted;
  cudaMalloc(&device, sizeof got);
  unsigned seed = 1;
  for (int form = 0; form < FORMS; form++) {
    int wrong = 0;
    for (const unsigned *range : ranges) {
      for (int i = 0; i < REGISTERS * LANES * 2; i++) {
        seed = seed * 1664525 + 1013904223;
        unsigned short bits = (range[0] + (seed >> 8) % range[1]) | (seed >> 31) << 15;
        if (i >= REGISTERS * LANES) bits = 0; // the sums, which would hide small terms
        memcpy((char *)&wanted + 2 * i, &bits, sizeof bits);
      }
      cudaMemcpy(device, &wanted, sizeof got, cudaMemcpyHostToDevice);
      multiply<<<1, LANES>>>((Form)form, device);
      cudaMemcpy(&got, device, sizeof got, cudaMemcpyDeviceToHost);
#define EXPECT(...) expect_product(wanted, (Form)form, __VA_ARGS__);
      PRODUCTS(EXPECT)
      wrong += memcmp(&got, &wanted, sizeof got) != 0;
    }
    printf("form %d: %d ranges are wrong\n", form, wrong);
  }
}

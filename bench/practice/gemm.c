// The twins of the matrix products.
#include "../halves.h"

void float_gemm(int n, const float *restrict a, const float *restrict b, float *restrict c) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++) c[i * n + j] = 0;
    for (int k = 0; k < n; k++)
      for (int j = 0; j < n; j++) c[i * n + j] += a[i * n + k] * b[k * n + j];
  }
}

// Widens each element once, into `wide`.
void half_gemm(int n, const uint16_t *a, const uint16_t *b, float *c, float *wide) {
  float *wide_a = wide, *wide_b = wide + n * n;
#pragma omp parallel for
  for (int i = 0; i < n * n; i++) {
    wide_a[i] = float_of_half(a[i]);
    wide_b[i] = float_of_half(b[i]);
  }
  float_gemm(n, wide_a, wide_b, c);
}

// The wrong call of libraries.md: the product of a 4 by 4 and a 4 by 5 matrix has 20 elements.
#include <cublas_v2.h>

int main() {
  float *a, *b, *c;
  cudaMalloc(&a, 16 * sizeof(float));
  cudaMalloc(&b, 20 * sizeof(float));
  cudaMalloc(&c, 16 * sizeof(float));

  cublasHandle_t handle;
  cublasCreate(&handle);
  const cublasOperation_t plain = CUBLAS_OP_N;
  const float one = 1, zero = 0;
  return cublasSgemm(handle, plain, plain, 4, 5, 4, &one, a, 4, b, 4, &zero, c, 4);
}

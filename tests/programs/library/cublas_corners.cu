// Where cuBLAS is not plain algebra: factors of 0 beside NaNs, odd increments, and its refusals.
// flags: -lcublas
// only: cblas (the emulator needs one)
#include <cmath>
#include <cstdio>
#include <cublas_v2.h>
#include <initializer_list>

const cublasOperation_t AS_IS = CUBLAS_OP_N, TURNED = CUBLAS_OP_T;
const cublasFillMode_t LOWER = CUBLAS_FILL_MODE_LOWER;
const cublasSideMode_t LEFT = CUBLAS_SIDE_LEFT;
const cublasDiagType_t FULL = CUBLAS_DIAG_NON_UNIT;
const float *const NONE = nullptr;
cublasHandle_t handle;
char *memory;

template <class T> T *on_device(std::initializer_list<T> values) {
  memory += 256;
  cudaMemcpy(memory, values.begin(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
  return (T *)memory;
}

float *counting() { return on_device<float>({1, 2, 3, 4}); }
float *nans() { return on_device<float>({NAN, NAN, NAN, INFINITY}); }
float *zeros() { return on_device<float>({0, 0, 0, 0}); }
cuComplex *as_complex(float *parts) { return (cuComplex *)parts; }

void show(const char *call, cublasStatus_t status, const float *out) {
  float host[4];
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  printf("%s: %d,", call, status);
  for (float value : host) std::isnan(value) ? printf(" nan") : printf(" %g", value + 0.0);
  printf("\n");
}

// `out` starts with the first argument's values.
#define TRY(start, name, ...)                                                                      \
  {                                                                                                \
    float *out = start;                                                                            \
    show(#name, cublas##name(handle, __VA_ARGS__), out);                                           \
  }

void products_of_nans(const float *alpha, const float *beta) {
  TRY(counting(), Sgemm, AS_IS, AS_IS, 2, 2, 2, alpha, nans(), 2, nans(), 2, beta, out, 2)
  TRY(counting(), SgemmBatched, AS_IS, AS_IS, 2, 2, 2, alpha, on_device({nans()}), 2,
      on_device({nans()}), 2, beta, on_device({out}), 2, 1)
  TRY(counting(), Sgemv, AS_IS, 2, 2, alpha, nans(), 2, nans(), 1, beta, out, 1)
  TRY(counting(), Sgbmv, AS_IS, 2, 2, 1, 0, alpha, nans(), 2, counting(), 1, beta, out, 1)
  TRY(counting(), Ssymv, LOWER, 2, alpha, nans(), 2, counting(), 1, beta, out, 1)
  TRY(counting(), Ssymm, LEFT, LOWER, 2, 2, alpha, counting(), 2, nans(), 2, beta, out, 2)
  TRY(counting(), Ssyrk, LOWER, AS_IS, 2, 2, alpha, nans(), 2, beta, out, 2)
  TRY(counting(), Ssyr2k, LOWER, AS_IS, 2, 2, alpha, counting(), 2, nans(), 2, beta, out, 2)
}

void zero_factors(const float *zero, const float *one, const float *two) {
  products_of_nans(zero, one);
  products_of_nans(zero, two);
  TRY(counting(), Ssymm, LEFT, LOWER, 2, 2, zero, counting(), 2, counting(), 2, two, out, 2)
  TRY(nans(), Sgemm, AS_IS, AS_IS, 2, 2, 2, one, counting(), 2, counting(), 2, zero, out, 2)
  TRY(nans(), Ssymv, LOWER, 2, one, counting(), 2, counting(), 1, zero, out, 1)
  TRY(nans(), Sscal, 4, zero, out, 1)
  TRY(nans(), Csscal, 2, zero, as_complex(out), 1)
  TRY(counting(), Saxpy, 4, zero, nans(), 1, out, 1)
  TRY(counting(), Sger, 2, 2, zero, nans(), 1, nans(), 1, out, 2)
  TRY(counting(), Ssyr, LOWER, 2, zero, nans(), 1, out, 2)
  TRY(counting(), Strmm, LEFT, LOWER, AS_IS, FULL, 2, 2, zero, nans(), 2, counting(), 2, out, 2)
  TRY(nans(), Strsm, LEFT, LOWER, AS_IS, FULL, 2, 2, zero, counting(), 2, out, 2)
  TRY(counting(), Strsm, LEFT, LOWER, AS_IS, FULL, 2, 2, zero, counting(), 2, out, 2)
}

void odd_arguments(const float *zero, const float *one, const float *two) {
  TRY(counting(), Sdgmm, LEFT, 2, 2, nans(), 2, zeros(), 1, out, 2)
  TRY(counting(), Sgemm, AS_IS, AS_IS, 2, 2, 2, zero, NONE, 2, NONE, 2, two, out, 2)
  TRY(counting(), Sgemv, AS_IS, 2, 2, zero, NONE, 2, NONE, 1, two, out, 1)
  TRY(counting(), Saxpy, 4, zero, NONE, 1, out, 1)
  TRY(counting(), Sgemm, AS_IS, AS_IS, 0, 2, 2, NONE, NONE, 1, NONE, 2, NONE, out, 1)
  TRY(counting(), Sgemv, AS_IS, 0, 2, one, counting(), 0, counting(), 1, one, out, 1)
  TRY(counting(), Sgemv, AS_IS, 2, 2, one, counting(), 2, counting() + 1, 0, two, out, 1)
  TRY(counting(), Sgemv, TURNED, 2, 2, one, counting(), 2, counting() + 1, 0, two, out, -1)
  TRY(counting(), SgemmStridedBatched, AS_IS, AS_IS, 1, 1, 1, one, counting() + 2, 1, -1,
      counting(), 1, 1, zero, out + 3, 1, -1, 3)
  TRY(counting(), Cherk, LOWER, TURNED, 1, 2, one, as_complex(counting()), 2, one, as_complex(out),
      1)
  TRY(counting(), Sgeam, TURNED, AS_IS, 2, 2, zero, out, 2, one, counting(), 2, out, 2)

  int largest, smallest;
  const float *gapped = on_device<float>({NAN, 2, 3, NAN, 1});
  cublasIsamax(handle, 5, gapped, 1, &largest);
  cublasIsamin(handle, 5, gapped, 1, &smallest);
  printf("amax %d, amin %d\n", largest, smallest);
}

void integer_layouts() {
  const int one = 1, zero = 0;
  const struct {
    int m, n, k, lda, ldb, ldc, offset;
  } layouts[] = {{4, 4, 4, 4, 4, 4, 0}, {3, 4, 4, 4, 4, 4, 0}, {4, 3, 4, 4, 4, 4, 0},
                 {4, 4, 3, 4, 4, 4, 0}, {4, 4, 4, 5, 4, 4, 0}, {4, 4, 4, 4, 6, 4, 0},
                 {4, 4, 4, 4, 4, 5, 0}, {4, 4, 4, 4, 4, 4, 2}};
  const char *in = (char *)zeros();
  float *out = zeros();
  for (cublasOperation_t transb : {AS_IS, TURNED})
    for (cublasOperation_t transa : {AS_IS, TURNED}) {
      printf("int8:");
      for (auto l : layouts)
        printf(" %d", cublasGemmEx(handle, transa, transb, l.m, l.n, l.k, &one, in + l.offset,
                                   CUDA_R_8I, l.lda, in, CUDA_R_8I, l.ldb, &zero, out, CUDA_R_32I,
                                   l.ldc, CUBLAS_COMPUTE_32I, CUBLAS_GEMM_DEFAULT));
      printf("\n");
    }
}

int main() {
  const float host[] = {0, 1, 2};
  cublasCreate(&handle);
  cudaMalloc(&memory, 1 << 20);
  cudaMemset(memory, 0, 1 << 20);
  zero_factors(host, host + 1, host + 2);
  odd_arguments(host, host + 1, host + 2);
  integer_layouts();

  printf("in device pointer mode\n");
  const float *device = on_device<float>({0, 1, 2});
  cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);
  zero_factors(device, device + 1, device + 2);
  return cudaDeviceSynchronize();
}

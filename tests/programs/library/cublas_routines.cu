// Each family of cuBLAS, on small integers so that every order of summation gives a GPU's answer.
// A line has the status and a weighted sum of all the operands, gaps included, for each type.
// flags: -lcublas
// only: cblas (the emulator needs one)
#include <cstdio>
#include <cublas_v2.h>

enum { M = 5, N = 4, K = 3, LD = 8, STRIDE = 64, COUNT = 2 * STRIDE };
const cublasOperation_t AS_IS = CUBLAS_OP_N, TURNED = CUBLAS_OP_T, ADJOINT = CUBLAS_OP_C;
const cublasFillMode_t LOWER = CUBLAS_FILL_MODE_LOWER, UPPER = CUBLAS_FILL_MODE_UPPER;
const cublasSideMode_t LEFT = CUBLAS_SIDE_LEFT, RIGHT = CUBLAS_SIDE_RIGHT;
cublasHandle_t handle;
char *memory;

// T is made of one or two R. The operands lie one after another, and then two scalars.
template <class T, class R> struct Operands {
  enum { PARTS = sizeof(T) / sizeof(R), ALL = (3 * COUNT + 2) * PARTS };
  R host[ALL];
  T *a = (T *)memory, *b = a + COUNT, *c = b + COUNT, **pointers = (T **)(memory + 8192);
  T *alpha = (T *)host + 3 * COUNT, *beta = alpha + 1, result = {};
  R real = 0, *real_alpha = (R *)alpha, *real_beta = (R *)beta;
  int index = 0;

  Operands() {
    for (int i = 0; i < ALL; i++) host[i] = (i * i + i / 7) % 11 % 7 - 2;
    *real_alpha = 2, *real_beta = -3;
    cudaMemcpy(a, host, sizeof host, cudaMemcpyHostToDevice);
    T *batch[] = {a + STRIDE, a, b, b, c, c + STRIDE};
    cudaMemcpy(pointers, batch, sizeof batch, cudaMemcpyHostToDevice);
  }

  void show(cublasStatus_t status) {
    cudaMemcpy(host, a, sizeof host, cudaMemcpyDeviceToHost);
    double sum = real + index + ((R *)&result)[0] + 7 * ((R *)&result)[PARTS - 1];
    for (int i = 0; i < ALL; i++) sum += (i % 97 + 1.0) * host[i];
    printf(" %d:%.2f", status, sum);
  }
};

#define TRY(T, R, name, ...)                                                                       \
  {                                                                                                \
    Operands<T, R> o;                                                                              \
    o.show(cublas##name(handle, __VA_ARGS__));                                                     \
  }
#define REAL(name, ...)                                                                            \
  TRY(float, float, S##name, __VA_ARGS__) TRY(double, double, D##name, __VA_ARGS__)
#define COMPLEX(name, ...)                                                                         \
  TRY(cuComplex, float, C##name, __VA_ARGS__) TRY(cuDoubleComplex, double, Z##name, __VA_ARGS__)
#define ANY(name, ...) REAL(name, __VA_ARGS__) COMPLEX(name, __VA_ARGS__)
#define LINE(TYPES, name, ...)                                                                     \
  printf("\n" #name);                                                                              \
  TYPES(name, __VA_ARGS__)

void vectors() {
  LINE(ANY, axpy, 9, o.alpha, o.a, 2, o.c, -3)
  LINE(ANY, scal, 9, o.alpha, o.a, 2)
  LINE(ANY, copy, 9, o.a, -1, o.b, 2)
  LINE(ANY, swap, 9, o.a, 1, o.b, 2)
  LINE(REAL, rot, 9, o.a, 1, o.b, 2, o.alpha, o.beta)
  LINE(REAL, dot, 9, o.a, 3, o.b, -1, &o.result)
  LINE(COMPLEX, dotu, 9, o.a, 3, o.b, 1, &o.result)
  LINE(COMPLEX, dotc, 9, o.a, 3, o.b, 1, &o.result)
  LINE(REAL, asum, 9, o.a, 2, &o.real)
  TRY(cuComplex, float, Scasum, 9, o.a, 2, &o.real)
  LINE(REAL, nrm2, 9, o.a, 2, &o.real)
  TRY(cuDoubleComplex, double, Dznrm2, 9, o.a, 2, &o.real)
  TRY(cuComplex, float, Csscal, 9, o.real_alpha, o.a, 2)
  TRY(float, float, Isamax, 20, o.a, 2, &o.index)
  TRY(double, double, Idamin, 20, o.a, 2, &o.index)
  TRY(cuComplex, float, Icamin, 20, o.a, 1, &o.index)
  TRY(cuDoubleComplex, double, Izamax, 0, o.a, 1, &o.index)
}

void matrices_and_vectors() {
  LINE(ANY, gemv, ADJOINT, M, N, o.alpha, o.a, LD, o.b, 2, o.beta, o.c, -1)
  LINE(ANY, gemvStridedBatched, AS_IS, M, N, o.alpha, o.a, LD, STRIDE, o.b, 1, 0, o.beta, o.c, 1, 9,
       2)
  LINE(ANY, gbmv, TURNED, M, N, 2, 1, o.alpha, o.a, LD, o.b, 1, o.beta, o.c, 1)
  LINE(ANY, trmv, LOWER, TURNED, CUBLAS_DIAG_NON_UNIT, M, o.a, LD, o.b, 2)
  LINE(ANY, trsv, UPPER, AS_IS, CUBLAS_DIAG_UNIT, N, o.a, LD, o.b, 1)
  LINE(REAL, ger, M, N, o.alpha, o.b, 1, o.c, 2, o.a, LD)
  LINE(COMPLEX, geru, M, N, o.alpha, o.b, 1, o.c, 2, o.a, LD)
  LINE(COMPLEX, gerc, M, N, o.alpha, o.b, 1, o.c, 2, o.a, LD)
  LINE(REAL, symv, UPPER, M, o.alpha, o.a, LD, o.b, 1, o.beta, o.c, 1)
  LINE(COMPLEX, hemv, LOWER, M, o.alpha, o.a, LD, o.b, 1, o.beta, o.c, 1)
  LINE(REAL, syr, UPPER, M, o.alpha, o.b, 2, o.a, LD)
  LINE(COMPLEX, her, UPPER, M, o.real_alpha, o.b, 2, o.a, LD)
  LINE(REAL, syr2, LOWER, M, o.alpha, o.b, 2, o.c, 1, o.a, LD)
  LINE(COMPLEX, her2, LOWER, M, o.alpha, o.b, 2, o.c, 1, o.a, LD)
}

void matrices() {
  LINE(ANY, gemm, ADJOINT, TURNED, M, N, K, o.alpha, o.a, K, o.b, LD, o.beta, o.c, LD)
  LINE(REAL, gemm, AS_IS, AS_IS, M, N, 0, o.alpha, o.a, LD, o.b, LD, o.beta, o.c, LD)
  LINE(ANY, gemmStridedBatched, AS_IS, TURNED, M, N, K, o.alpha, o.a, LD, STRIDE, o.b, LD, 0,
       o.beta, o.c, LD, STRIDE, 2)
  LINE(ANY, gemmBatched, AS_IS, AS_IS, M, N, K, o.alpha, o.pointers, LD, o.pointers + 2, LD, o.beta,
       o.pointers + 4, LD, 2)
  LINE(ANY, symm, RIGHT, LOWER, M, N, o.alpha, o.a, LD, o.b, LD, o.beta, o.c, LD)
  LINE(COMPLEX, hemm, LEFT, UPPER, M, N, o.alpha, o.a, LD, o.b, LD, o.beta, o.c, LD)
  LINE(ANY, syrk, LOWER, TURNED, M, K, o.alpha, o.a, K, o.beta, o.c, LD)
  LINE(ANY, syr2k, UPPER, AS_IS, M, K, o.alpha, o.a, LD, o.b, LD, o.beta, o.c, LD)
  LINE(COMPLEX, herk, LOWER, ADJOINT, M, K, o.real_alpha, o.a, LD, o.real_beta, o.c, LD)
  LINE(COMPLEX, her2k, UPPER, AS_IS, M, K, o.alpha, o.a, LD, o.b, LD, o.real_beta, o.c, LD)
  LINE(ANY, trmm, LEFT, UPPER, ADJOINT, CUBLAS_DIAG_NON_UNIT, M, N, o.alpha, o.a, LD, o.b, M, o.c,
       LD)
  LINE(ANY, trsm, RIGHT, LOWER, AS_IS, CUBLAS_DIAG_UNIT, M, N, o.alpha, o.a, LD, o.b, LD)
  LINE(ANY, geam, AS_IS, ADJOINT, M, N, o.alpha, o.c, LD, o.beta, o.b, N, o.c, LD)
  LINE(REAL, geam, TURNED, AS_IS, M, N, o.alpha, o.a, LD, &o.result, nullptr, M, o.c, M)
  LINE(ANY, dgmm, LEFT, M, N, o.a, LD, o.b, -2, o.c, M)
  LINE(REAL, dgmm, RIGHT, M, N, o.a, LD, o.b, 1, o.c, LD)
}

// The inputs are bit patterns near 2, with few enough digits that sums are exact before rounding.
void mixed(cudaDataType inputs, cudaDataType output, cublasComputeType_t precision) {
  unsigned short bits[3 * STRIDE] = {}, sum = 0;
  for (int i = 0; i < 2 * STRIDE; i++) bits[i] = 0x4000 + i * 37 % 256 / 8 * 8 + (i % 3 / 2 << 15);
  cublasSetVector(3 * STRIDE, 2, bits, 1, memory, 1);
  float reals[] = {0.5f, 0};
  int integers[] = {3, 0};
  char *factors = precision == CUBLAS_COMPUTE_32I ? (char *)integers : (char *)reals;
  printf(" %d", cublasGemmEx(handle, TURNED, AS_IS, 4, 4, 8, factors, memory, inputs, 8,
                             memory + 2 * STRIDE, inputs, 8, factors + 4, memory + 4 * STRIDE,
                             output, 4, precision, CUBLAS_GEMM_DEFAULT));
  cublasGetVector(STRIDE / 2, 2, memory + 4 * STRIDE, 1, bits, 2);
  for (int i = 0; i < STRIDE; i += 2) sum = sum * 31 + bits[i];
  printf(":%04x", sum);
}

__global__ void increment(float *value) { *value += 1; }

// Scalars on the device are read in their turn, at each launch of a graph; the host's at the call.
void in_graph() {
  Operands<float, float> o;
  float *scalar = o.c + COUNT;
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t ready;
  cudaStreamCreate(&stream);
  cublasSetStream(handle, stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cublasSscal(handle, 9, o.beta, o.a, 1);
  *o.beta = 100;
  increment<<<1, 1, 0, stream>>>(scalar);
  cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);
  cublasSaxpy(handle, 9, scalar, o.a, 1, o.b, 1);
  cublasStatus_t status = cublasSdot(handle, 9, o.a, 1, o.b, 1, scalar + 1);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&ready, graph, 0);
  cudaGraphDestroy(graph);
  for (int i = 0; i < 2; i++) cudaGraphLaunch(ready, stream);
  o.show(status);
  cudaGraphExecDestroy(ready);
  cudaStreamDestroy(stream);
}

int main() {
  cudaMalloc(&memory, 1 << 14);
  printf("create %s", cublasGetStatusName(cublasCreate(&handle)));
  vectors();
  matrices_and_vectors();
  matrices();
  printf("\nmixed");
  mixed(CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_32F);
  mixed(CUDA_R_16F, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_16F);
  mixed(CUDA_R_16BF, CUDA_R_16BF, CUBLAS_COMPUTE_32F);
  mixed(CUDA_R_8I, CUDA_R_32I, CUBLAS_COMPUTE_32I);
  printf("\ngraph");
  in_graph();
  printf("\ndestroy %d\n", cublasDestroy(handle));
  return cudaFree(memory);
}

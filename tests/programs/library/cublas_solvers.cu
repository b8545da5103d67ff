// cuBLAS's batches of linear systems, judged by multiplying each answer out again.
// flags: -lcublas
// only: cblas (the emulator needs one)
#include <cmath>
#include <cstdio>
#include <cublas_v2.h>

enum { N = 3, LD = 4, SIZE = LD * N, BATCH = 2 };
const cublasOperation_t AS_IS = CUBLAS_OP_N, ADJOINT = CUBLAS_OP_C;
cublasHandle_t handle;
int *pivots, *info;

// The first has a zero in its corner, so it needs pivots.
const double entries[BATCH][SIZE] = {{0, 1, 4, 9, 2, 1, 0, 9, 1, 3, 2, 9},
                                     {2, 1, 0, 9, 1, 4, 8, 9, 0, 1, 1, 9}};
void set(float &to, double real, double) { to = (float)real; }
void set(cuDoubleComplex &to, double real, double imaginary) { to = {real, imaginary}; }
double distance(float a, double b) { return fabs(a - b); }
double distance(cuDoubleComplex a, double b) { return hypot(a.x - b, a.y); }

template <class T> struct Batch {
  T *members[BATCH], values[BATCH][SIZE];

  static Batch *make() {
    Batch *made;
    cudaMallocHost(&made, sizeof *made);
    for (int i = 0; i < BATCH; i++) {
      made->members[i] = made->values[i];
      for (int j = 0; j < SIZE; j++) set(made->values[i][j], entries[i][j], j == 10);
    }
    return made;
  }

  void show_identity(const char *name) const {
    cudaDeviceSynchronize();
    int wrong = 0;
    for (const T *matrix : values)
      for (int j = 0; j < SIZE; j++)
        wrong += !(distance(matrix[j], j % LD == N ? 9 : j % LD == j / LD) < 1e-5);
    printf("%s: %d wrong, info %d %d\n", name, wrong, info[0], info[1]);
  }
};

#define TRY(T, P)                                                                                  \
  {                                                                                                \
    Batch<T> *a = Batch<T>::make(), *factors = a->make(), *x = a->make(), *y = a->make();          \
    T one, zero;                                                                                   \
    set(one, 1, 0), set(zero, 0, 0);                                                               \
    int argument = 1;                                                                              \
    P##getrfBatched(handle, N, factors->members, LD, pivots, info, BATCH);                         \
    P##getrsBatched(handle, AS_IS, N, N, factors->members, LD, pivots, y->members, LD, &argument,  \
                    BATCH);                                                                        \
    y->show_identity(#P "getrs");                                                                  \
    printf("pivots %d %d %d, %d %d %d; argument %d\n", pivots[0], pivots[1], pivots[2], pivots[3], \
           pivots[4], pivots[5], argument);                                                        \
    P##getrsBatched(handle, ADJOINT, N, N, factors->members, LD, pivots, y->members, LD,           \
                    &argument, BATCH);                                                             \
    P##gemmBatched(handle, ADJOINT, AS_IS, N, N, N, &one, a->members, LD, y->members, LD, &zero,   \
                   x->members, LD, BATCH);                                                         \
    x->show_identity(#P "getrs, adjoint");                                                         \
    P##getriBatched(handle, N, factors->members, LD, pivots, x->members, LD, info, BATCH);         \
    P##gemmBatched(handle, AS_IS, AS_IS, N, N, N, &one, a->members, LD, x->members, LD, &zero,     \
                   y->members, LD, BATCH);                                                         \
    y->show_identity(#P "getri");                                                                  \
    P##matinvBatched(handle, N, a->members, LD, y->members, LD, info, BATCH);                      \
    P##gemmBatched(handle, AS_IS, AS_IS, N, N, N, &one, a->members, LD, y->members, LD, &zero,     \
                   x->members, LD, BATCH);                                                         \
    x->show_identity(#P "matinv");                                                                 \
  }

int main() {
  cublasCreate(&handle);
  cudaMallocHost(&pivots, BATCH * N * sizeof *pivots);
  cudaMallocHost(&info, BATCH * sizeof *info);
  TRY(float, cublasS)
  TRY(cuDoubleComplex, cublasZ)

  Batch<float> *a = Batch<float>::make(), *x = a->make(), *y = a->make();
  const float one = 1, zero = 0;
  cublasSgemvBatched(handle, AS_IS, N, N, &one, a->members, LD, x->members, 1, &zero, y->members, 1,
                     BATCH);
  cublasStrsmBatched(handle, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_LOWER, AS_IS, CUBLAS_DIAG_UNIT, N,
                     1, &one, a->members, LD, y->members, LD, BATCH);
  cublasSgetrfBatched(handle, N, a->members, LD, nullptr, info, BATCH);
  cudaDeviceSynchronize();
  for (const float *v : y->values) printf("gemv, then trsm: %g %g %g\n", v[0], v[1], v[2]);
  printf("without pivots: info %d %d\n", info[0], info[1]);
  return cublasDestroy(handle);
}

// flags: --extended-lambda -w
// nvcc minds __host__ and __device__ only in calls that it compiles. clang minds them everywhere.
// clang-format off
#include <cstdio>

#ifdef __CUDA_ARCH__
#define EITHER __device__
#else
#define EITHER
#endif
EITHER static inline unsigned scramble(unsigned x) { return x * 2654435761U >> 20; }

struct Square { __device__ short operator()(int x) const { return (short)(x * x + threadIdx.x); } };
__device__ char lane() { return (char)threadIdx.x; }
long on_host(int);

template <class T> struct Pair { T a, b; };
template <class T> Pair(T, T) -> Pair<T>;

struct Point { int x; Point() {} };

template <class T> __device__ T same(T x) { return x; }
template <> long same<long>(long x) { return x + 1; }
template int same<int>(int);

struct Late { int get(); };
__device__ int Late::get() { return 6; }

__device__ void never_called(void *buffer) { cudaFree(buffer); }

__global__ void show() {
  __shared__ Point points[2];
  points[1].x = 5;
  Pair pair{3, 4};
  decltype(on_host(0)) wide = same(1L);
  printf("device: %u %d %d %ld %d\n", scramble(3), pair.a * pair.b, points[1].x, wide, Late().get());
}

template <class F> void classify(F) {
  printf("lambda: %d\n", __nv_is_extended_device_lambda_closure_type(F) ||
                         __nv_is_extended_host_device_lambda_closure_type(F));
}

int main() {
  using Result = decltype(Square()(0));
  printf("host: %u %zu %zu\n", scramble(3), sizeof(Result), sizeof(decltype(lane())));
  classify([] __device__(int x) { return x; });
  classify([] __host__ __device__(int x) { return x; });
  classify(Square());
  show<<<1, 1>>>();
  return cudaDeviceSynchronize();
}

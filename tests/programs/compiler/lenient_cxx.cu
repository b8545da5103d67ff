// flags: -w
// C++ that nvcc lets pass and clang does not, until cuemu-cc has mended the places that clang
// names.
// clang-format off
#include <cstdio>
#include <memory>

struct Cell { int value; __device__ Cell(int x) : value(x) {} };
struct Cells { using cell = Cell; };
template <class T> struct Scale { template <int N> __device__ T operator()(T a) const { return N * a; } };

template <class T, class Set> struct Box {
  static constexpr bool wide = sizeof(T) > 4;
  Scale<T> scale;
  __host__ __device__ [[nodiscard]] int words() const { if constexpr (this->wide) return 2; else return 1; }
  // Three faults on one line.
  __device__ T mixed(T a) const { return this->scale.operator()<2>(Set::cell(a).value) + Set::cell(1).value; }
};

struct Queue;
template <int N> __device__ int head(Queue *queue) { return queue->first + N; }
struct Queue { int first; };

#ifdef __CUDA_ARCH__
template <int N> struct Wide { static const int n = N; static __device__ int count(int n = n) { return n; } };
#endif

typedef struct { __device__ int twice() const { return 2 * value; } int value; } Plain;
struct __device_builtin__ __align__(16) Pair { uint4 a, b; };

template <class T> __host__ __device__ char probe(typename T::cell *);
template <class T> __host__ __device__ long probe(...);

template <bool Up> struct Rounding { static constexpr const char text[] = ".rp"; };
template <> struct Rounding<false> { static constexpr const char text[] = ".rm"; };
template <bool Up> __device__ int add(float a, float b) {
  float sum;
  asm("add%1.f32 %0, %2, %3;" : "=f"(sum) : "C"(Rounding<Up>::text), "f"(a), "f"(b));
  return __float_as_int(sum);
}

__global__ void show(void *buffer, float one) {
  Queue queue{4};
  Box<int, Cells> box;
  printf("templates: %d %d %d %d\n", box.words(), Box<double, Cells>().words(), box.mixed(3), head<1>(&queue));
  printf("types: %d %d %d %d %d\n", Plain{4}.twice(), (int)sizeof(Pair), (int)sizeof(probe<Cells>(0)),
         (int)sizeof(probe<int>(0)), (int)sizeof threadIdx);
  void *later = buffer + 2 * 4 - 1;
  later += 3;
  printf("pointers: %u %d\n", (unsigned)later & 15, __isnanf(one));
  printf("pasted: %x %x\n", add<true>(one, 1e-10F), add<false>(one, 1e-10F));
}

int main() {
  std::unique_ptr<void, decltype(&free)> owner(malloc(1), &free);
  void *buffer;
  cudaMalloc(&buffer, 16);
  show << <1, 1 >> > (buffer + 0, 1);
  return cudaFree(buffer);
}

// Every type and shape of wmma, in both layouts, against a plain loop. The hashes are of where
// fragments keep their elements, which is as on a GPU.
#include <cstdio>
#include <mma.h>
using namespace nvcuda::wmma;
namespace packed = experimental::precision;

const int pitch = 128, cells = 32 * pitch;
__device__ __align__(32) double left[cells], right[cells], before[cells], after[cells];
__device__ int wrong, places[3][32][16];

template <class T> struct Plain {
  typedef T Stored;
  static __device__ void put(void *to, int i, int value) { ((T *)to)[i] = T(float(value)); }
  static __device__ int get(const void *from, int i) { return int(float(((const T *)from)[i])); }
};
template <int bits, bool is_signed> struct Packed {
  typedef void Stored;
  static __device__ void put(void *to, int i, int value) {
    unsigned field = (1 << bits) - 1, shift = i * bits % 32, *word = (unsigned *)to + i * bits / 32;
    atomicAnd(word, ~(field << shift));
    atomicOr(word, (value & field) << shift);
  }
  static __device__ int get(const void *from, int i) {
    unsigned top = ((const unsigned *)from)[i * bits / 32] << (32 - bits - i * bits % 32);
    return is_signed ? (int)top >> (32 - bits) : (int)(top >> (32 - bits));
  }
};
template <class T> struct Cell : Plain<T> {};
template <> struct Cell<precision::tf32> : Plain<float> {};
template <> struct Cell<packed::s4> : Packed<4, true> {};
template <> struct Cell<packed::b1> : Packed<1, false> {};

template <class Layout> __device__ int at(int row, int column) {
  return std::is_same<Layout, row_major>::value ? row * pitch + column : column * pitch + row;
}

template <class T, class Layout, class Value>
__device__ void fill(void *matrix, int rows, int columns, Value value) {
  __syncwarp();
  for (int i = threadIdx.x; i < rows * columns; i += 32)
    Cell<T>::put(matrix, at<Layout>(i / columns, i % columns), value(i));
  __syncwarp();
}

template <class T, class Fragment> __device__ void note_places(int part, const Fragment &f) {
  for (int i = 0; i < 16; i++)
    places[part][threadIdx.x][i] = i < f.num_elements ? Cell<T>::get(f.x, i) : -1;
}

template <class D, class A, class B> __device__ void multiply(D &d, const A &a, const B &b) {
  mma_sync(d, a, b, d);
}
template <class A, class B>
__device__ void multiply(fragment<accumulator, 8, 8, 128, int> &d, const A &a, const B &b) {
  bmma_sync(d, a, b, d, experimental::bmmaBitOpAND);
}

template <int m, int n, int k, class T, class Sum, class LayoutA, class LayoutB>
__global__ void check() {
  typedef typename Cell<T>::Stored Stored;
  const layout_t layout = std::is_same<LayoutA, row_major>::value ? mem_row_major : mem_col_major;
  const int lowest = std::is_same<T, unsigned char>::value ? 0 : -5;
  fragment<matrix_a, m, n, k, T, LayoutA> a;
  fragment<matrix_b, m, n, k, T, LayoutB> b;
  fragment<accumulator, m, n, k, Sum> sum;
  fill<T, LayoutA>(left, m, k, [=](int i) { return i * i / 7 % 11 + lowest; });
  fill<T, LayoutB>(right, k, n, [=](int i) { return i * i / 5 % 13 + lowest; });
  fill<Sum, LayoutA>(before, m, n, [](int i) { return i; });
  load_matrix_sync(a, (const Stored *)left, pitch);
  load_matrix_sync(b, (const Stored *)right, pitch);
  load_matrix_sync(sum, (const Sum *)before, pitch, layout);
  note_places<T>(0, a);
  note_places<T>(1, b);
  note_places<Sum>(2, sum);
  multiply(sum, a, b);
  store_matrix_sync((Sum *)after, sum, pitch, layout);
  __syncwarp();
#pragma unroll 1
  for (int i = threadIdx.x; i < m * n; i += 32) {
    int expected = i;
#pragma unroll 1
    for (int j = 0; j < k; j++)
      expected +=
          Cell<T>::get(left, at<LayoutA>(i / n, j)) * Cell<T>::get(right, at<LayoutB>(j, i % n));
    if (Cell<Sum>::get(after, at<LayoutA>(i / n, i % n)) != expected) atomicAdd(&wrong, 1);
  }
}

static void run(const char *name, void (*kernel)()) {
  int count = -1, seen[3][32 * 16];
  kernel<<<1, 32>>>();
  cudaMemcpyFromSymbol(&count, wrong, sizeof count);
  cudaMemcpyFromSymbol(seen, places, sizeof seen);
  printf("%s: %d wrong;", name, count);
  for (auto &part : seen) {
    unsigned hash = 0;
    for (int value : part) hash = hash * 31 + value;
    printf(" %08x", hash);
  }
  printf("\n");
}

int main() {
#define RUN(...) run(#__VA_ARGS__, check<__VA_ARGS__>)
  RUN(16, 16, 16, half, half, col_major, row_major);
  RUN(32, 8, 16, half, float, row_major, row_major);
  RUN(8, 32, 16, half, half, row_major, col_major);
  RUN(8, 32, 16, nv_bfloat16, float, col_major, col_major);
  RUN(16, 16, 16, signed char, int, col_major, row_major);
  RUN(32, 8, 16, unsigned char, int, row_major, col_major);
  RUN(8, 32, 16, signed char, int, row_major, row_major);
  RUN(16, 16, 8, precision::tf32, float, col_major, col_major);
  RUN(8, 8, 4, double, double, row_major, row_major);
  RUN(8, 8, 32, packed::s4, int, row_major, col_major);
  RUN(8, 8, 128, packed::b1, int, row_major, col_major);
  return cudaGetLastError() != cudaSuccess;
}

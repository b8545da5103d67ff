// Division, remainder, shifts, wrap-around and sign extension at the limits of every integer type.
#include <cstdio>
#include <limits>

template <class T> struct Row {
  T a, b, quotient, remainder, bySeven, product, shifted, smaller;
  long long widened;
};

template <class T> __global__ void evaluate(Row<T> *rows) {
  Row<T> &r = rows[threadIdx.x];
  T a = r.a, b = r.b;
  r.quotient = a / b;
  r.remainder = a % b;
  r.bySeven = a / 7;
  r.product = (T)((unsigned long long)a * (unsigned long long)b);
  r.shifted = a >> (b & (8 * sizeof(T) - 1));
  r.smaller = a < b ? a : b;
  r.widened = a;
}

template <class T> void run(const char *name) {
  const T lo = std::numeric_limits<T>::min(), hi = std::numeric_limits<T>::max();
  Row<T> h[] = {{T(-7), 2}, {7, T(-2)}, {lo, 3}, {hi, T(-1)}, {T(lo + 1), hi}, {hi, 10}}, *d;
  cudaMalloc(&d, sizeof h);
  cudaMemcpy(d, h, sizeof h, cudaMemcpyHostToDevice);
  evaluate<<<1, 6>>>(d);
  cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
  cudaFree(d);
  printf("%s: a b a/b a%%b a/7 a*b a>>b min widened\n", name);
  for (auto &r : h) {
    const T all[] = {r.a, r.b, r.quotient, r.remainder, r.bySeven, r.product, r.shifted, r.smaller};
    for (T v : all) printf(lo ? " %lld" : " %llu", (long long)v);
    printf(" %llx\n", r.widened);
  }
}

int main() {
  run<signed char>("s8");
  run<unsigned char>("u8");
  run<short>("s16");
  run<unsigned short>("u16");
  run<int>("s32");
  run<unsigned>("u32");
  run<long long>("s64");
  run<unsigned long long>("u64");
  return cudaGetLastError() != cudaSuccess;
}

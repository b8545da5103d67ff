// flags: --expt-relaxed-constexpr
// Which overload a call picks: by argument type, with and without std::, from device code, from
// host code, and from code that is both.
#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdio>
#include <cstdlib>

#define SHOW(Type, ...)                                                                            \
  static_assert(std::is_same<decltype(__VA_ARGS__), Type>::value, #__VA_ARGS__);                   \
  printf("%s = %.5g\n", #__VA_ARGS__, (double)(__VA_ARGS__));

enum Size { small = 3 };
struct Limits {
  static const int most = 5; // has no definition, so it must not be passed by reference
};

__host__ __device__ void standard(float f, double d, int i){
    // clang-format off
  SHOW(float, sqrt(f)) SHOW(double, sqrt(d)) SHOW(double, sqrt(i)) SHOW(double, log2((size_t)i))
  SHOW(float, std::sin(f)) SHOW(double, std::cos(d)) SHOW(double, std::exp(i)) SHOW(float, ::tanh(f))
  SHOW(float, std::pow(f, f)) SHOW(double, pow(f, i)) SHOW(double, std::pow(i, i)) SHOW(double, pow(d, f))
  SHOW(double, atan2(i, f)) SHOW(double, std::fmax(f, d)) SHOW(double, fmod(i, 2)) SHOW(float, fminf(i, d))
  SHOW(float, std::fma(f, f, f)) SHOW(double, std::ceil(i / f + d)) SHOW(double, floor(i)) SHOW(long, std::lround(f))
  SHOW(float, std::ldexp(f, i)) SHOW(float, std::hypot(f, f)) SHOW(double, copysign(f, -d))
  SHOW(int, abs(-i)) SHOW(long, std::abs(-1L * i)) SHOW(float, abs(-f)) SHOW(double, std::abs(-d))
  SHOW(int, abs((short)-i)) SHOW(long long, llabs(-i)) SHOW(float, std::fabs(-f))
  SHOW(bool, isnan(f)) SHOW(bool, std::isinf(d / (i - 3))) SHOW(bool, std::isfinite(f)) SHOW(bool, std::signbit(-d))
    // clang-format on
}

__host__ __device__ void extras(float f, double d, int i) {
  float s, c;
  sincospi(f, &s, &c);
  // clang-format off
  SHOW(float, rsqrtf(f)) SHOW(float, rsqrt(f)) SHOW(double, rsqrt(d)) SHOW(float, rcbrtf(i))
  SHOW(double, sinpi(d)) SHOW(float, cospif(f)) SHOW(float, s + c) SHOW(float, exp10f(f))
  SHOW(double, erfinv(d)) SHOW(float, erfcinvf(d)) SHOW(float, erfcx(f)) SHOW(double, normcdf(d))
  SHOW(double, normcdfinv(d)) SHOW(int, min(i, -1)) SHOW(unsigned, min(-i, 7u)) SHOW(long, max(1L, -1L * i))
  SHOW(unsigned long, min(sizeof d, 9ul)) SHOW(float, max(f, 1.0f)) SHOW(double, min(f, d))
  SHOW(int, max((char)i, (short)2)) SHOW(int, min(small, i + 1)) SHOW(long long, llmax(i, 2))
  SHOW(unsigned, umin(i, 2))
  // clang-format on
}

namespace course {
using namespace std;
template <class T> __host__ __device__ void unqualified(T x, int i) {
  SHOW(T, exp(x)) SHOW(T, abs(-x)) SHOW(double, pow(i, 2)) SHOW(int, min(i, Limits::most))
}
} // namespace course

__global__ void onDevice(float f, double d, int i) {
  standard(f, d, i);
  extras(f, d, i);
  course::unqualified(f, i);
  auto lambda = [=] { return std::log(f) + sqrt(i); };
  SHOW(double, lambda()) SHOW(float, cyl_bessel_i0(f)) SHOW(float, std::erfc(f))
}

int main() {
  onDevice<<<1, 1>>>(2.25f, 0.3, 3);
  cudaDeviceSynchronize();
  printf("on the host\n");
  standard(2.25f, 0.3, 3);
  extras(2.25f, 0.3, 3);
  course::unqualified(0.3, 3);
  SHOW(double, std::abs(std::exp(std::complex<double>(1, 2))))
}

// The functions whose results are exact, and every rounding mode, on all pairs of edge values.
#include "table.h"

const int n = 16;
__device__ float floats[n] = {NAN,  INFINITY, 0,     -0.0f,   0.49999997f, -0.5f,    2.5f,   -3.5f,
                              0.1f, 3,        -7.3f, 8388609, 3e9f,        -1.7e19f, 1e-41f, 3e38f};
__device__ double doubles[n] = {NAN,    -INFINITY, 0, -0.0, 0.49999999999999994, -0.5,      2.5,
                                -3.5,   0.1,       3, -7.3, 4503599627370497,    3e9 + 0.5, -1.7e19,
                                1e-310, 1e308};
__device__ long long integers[n] = {0,
                                    1,
                                    -1,
                                    7,
                                    -130,
                                    1100,
                                    -1100,
                                    16777217,
                                    -16777219,
                                    0x7fffffff,
                                    0x80000001,
                                    0x20000000000001,
                                    -0x20000000000003,
                                    LLONG_MAX,
                                    LLONG_MIN,
                                    0x123456789abcdef};

#define ONE(name) ROW(name##f(x)) ROW(name(X))
#define TWO(name) ROW(name##f(x, y)) ROW(name(X, Y))
#define MODES(name, ...)                                                                           \
  ROW(name##_rn(__VA_ARGS__))                                                                      \
  ROW(name##_rz(__VA_ARGS__)) ROW(name##_ru(__VA_ARGS__)) ROW(name##_rd(__VA_ARGS__))

__global__ void evaluate() {
  int a = threadIdx.x % n, b = threadIdx.x / n, c = (a + 3 * b) % n, row = 0, e;
  float x = floats[a], y = floats[b], z = floats[c], whole;
  double X = doubles[a], Y = doubles[b], Z = doubles[c], Whole;
  long long l = integers[b];
  int i = (int)l;
  // clang-format off
  ONE(ceil) ONE(floor) ONE(trunc) ONE(rint) ONE(nearbyint) ONE(round) ONE(fabs) ONE(sqrt)
  ONE(lrint) ONE(llrint) ONE(lround) ONE(llround) ONE(logb) ONE(ilogb)
  TWO(fmin) TWO(fmax) TWO(fdim) TWO(fmod) TWO(remainder) TWO(nextafter) TWO(copysign) TWO(fdivide)
  ROW(fmaf(x, y, z)) ROW(fma(X, Y, Z)) ROW(ldexpf(x, i)) ROW(ldexp(X, i))
  ROW(scalbnf(x, i)) ROW(scalbn(X, i)) ROW(scalblnf(x, l)) ROW(scalbln(X, l))
  ROW(frexpf(x, &e)) ROW(isfinite(x) ? e : 0) ROW(frexp(X, &e)) ROW(isfinite(X) ? e : 0)
  ROW(modff(x, &whole)) ROW(whole) ROW(modf(X, &Whole)) ROW(Whole)
  ROW(remquof(x, y, &e)) ROW(isfinite(x / y) ? e % 8 : 0)
  ROW(remquo(X, Y, &e)) ROW(isfinite(X / Y) ? e % 8 : 0)
  ROW(isnan(x)) ROW(isnan(X)) ROW(isinf(x)) ROW(isinf(X)) ROW(isfinite(x)) ROW(isfinite(X))
  ROW(signbit(x)) ROW(signbit(X)) ROW(nanf("")) ROW(nan("")) ROW(__saturatef(x)) ROW(__frsqrt_rn(x))
  ROW(min(x, y)) ROW(max(X, Y)) ROW(min(x, Y)) ROW(max(X, y)) ROW(abs(x)) ROW(abs(X))

  MODES(__fadd, x, y) MODES(__fsub, x, y) MODES(__fmul, x, y) MODES(__fdiv, x, y)
  MODES(__frcp, x) MODES(__fsqrt, x) MODES(__fmaf, x, y, z) MODES(__fmaf_ieee, x, y, z)
  MODES(__dadd, X, Y) MODES(__dsub, X, Y) MODES(__dmul, X, Y) MODES(__ddiv, X, Y)
  MODES(__drcp, X) MODES(__dsqrt, X) MODES(__fma, X, Y, Z)
  MODES(__float2int, x) MODES(__float2uint, x) MODES(__float2ll, x) MODES(__float2ull, x)
  MODES(__double2int, X) MODES(__double2uint, X) MODES(__double2ll, X) MODES(__double2ull, X)
  MODES(__double2float, X) MODES(__int2float, i) MODES(__uint2float, i)
  MODES(__ll2float, l) MODES(__ull2float, l) MODES(__ll2double, l) MODES(__ull2double, l)
  ROW(__int2double_rn(i)) ROW(__uint2double_rn(i)) ROW(__hiloint2double(i, ~i))
  ROW(__double2hiint(X)) ROW(__double2loint(X)) ROW(__longlong_as_double(l))
  ROW(__float_as_int(x)) ROW(__float_as_uint(x)) ROW(__int_as_float(i)) ROW(__uint_as_float(i))
  // clang-format on
}

int main() {
  evaluate<<<1, n * n>>>();
  printDigests();
}

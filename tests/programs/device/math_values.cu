// Every inexact function of the math library, in both precisions, on special and plain arguments.
// Left out: at zero, a GPU gives NaN for jn(3, x) and +inf for yn(2, -0.0); we give 0 and -inf.
#include "table.h"

const int n = 14;
__device__ float xs[n] = {NAN, INFINITY, -INFINITY, 0,    -0.0f, 1,    -1,
                          2,   -2,       0.5f,      0.3f, -0.7f, 5.3f, 27.2f};
__device__ float ys[n] = {INFINITY, NAN, 3,  0,     -3,   NAN,   -INFINITY,
                          3,        3,   -2, -0.0f, 0.4f, -1.7f, 2.1f};

#define ONE(name) ROW(name##f(x)) ROW(name(X))
#define TWO(name) ROW(name##f(x, y)) ROW(name(X, Y))

__global__ void evaluate() {
  float x = xs[threadIdx.x], y = ys[threadIdx.x], s, c, parts[] = {x, y, 2};
  double X = x, Y = y, S, C, Parts[] = {x, y, 2};
  int row = 0;
  // clang-format off
  ONE(sin) ONE(cos) ONE(tan) ONE(sinpi) ONE(cospi) ONE(asin) ONE(acos) ONE(atan) TWO(atan2)
  ONE(sinh) ONE(cosh) ONE(tanh) ONE(asinh) ONE(acosh) ONE(atanh)
  ONE(exp) ONE(exp2) ONE(exp10) ONE(expm1) ONE(log) ONE(log2) ONE(log10) ONE(log1p) TWO(pow)
  ONE(rsqrt) ONE(cbrt) ONE(rcbrt) TWO(hypot) TWO(rhypot)
  ONE(erf) ONE(erfc) ONE(erfinv) ONE(erfcinv) ONE(erfcx) ONE(normcdf) ONE(normcdfinv)
  ONE(lgamma) ONE(tgamma) ONE(j0) ONE(j1) ONE(y0) ONE(y1) ONE(cyl_bessel_i0) ONE(cyl_bessel_i1)
  ROW(jn(-1, X)) ROW(ynf(2, x)) ROW(yn(-1, X))
  ROW(norm3df(x, y, 2)) ROW(norm3d(X, Y, 2)) ROW(rnorm3df(x, y, 0)) ROW(rnorm3d(X, Y, 0))
  ROW(norm4df(x, 1, y, 2)) ROW(norm4d(X, 1, Y, 2)) ROW(rnorm4df(x, 1, y, 2)) ROW(rnorm4d(X, 1, Y, 2))
  ROW(normf(3, parts)) ROW(norm(3, Parts)) ROW(rnormf(3, parts)) ROW(rnorm(3, Parts))
  ROW(powf(x, 2)) ROW(pow(X, 2)) ROW(powf(y, x)) ROW(pow(Y, X))
  ROW(sinf(x * 1e5f)) ROW(cosf(x * 1e12f)) ROW(tanf(x * 1e30f)) ROW(sin(X * 1e200))
  sincosf(x, &s, &c), sincos(X, &S, &C);
  ROW(s) ROW(c) ROW(S) ROW(C)
  sincospif(x, &s, &c), sincospi(X, &S, &C);
  ROW(s) ROW(c) ROW(S) ROW(C)
  // clang-format on
}

int main() {
  evaluate<<<1, n>>>();
  printValues(4);
}

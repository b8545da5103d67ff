// NaN, infinities, signed zeros and denormals through arithmetic, comparisons, fminf and fmaxf.
#include <cmath>
#include <cstdio>

struct Row {
  float a, b, results[7];
  bool less, notGreaterEqual, equal, notEqual, isNan, isInf, isFinite, sign;
};

__global__ void evaluate(Row *rows) {
  Row &r = rows[threadIdx.x];
  float a = r.a, b = r.b;
  r.results[0] = a + b;
  r.results[1] = __fmul_rn(a, b);
  r.results[2] = a / b;
  r.results[3] = __fsqrt_rn(a);
  r.results[4] = fminf(a, b);
  r.results[5] = fmaxf(a, b);
  r.results[6] = copysignf(b, a);
  r.less = a < b;
  r.notGreaterEqual = !(a >= b);
  r.equal = a == b;
  r.notEqual = a != b;
  r.isNan = isnan(a);
  r.isInf = isinf(a);
  r.isFinite = isfinite(a);
  r.sign = signbit(a);
}

int main() {
  Row h[] = {{NAN, 1},         {-1, NAN},          {NAN, NAN},        {INFINITY, -INFINITY},
             {0, INFINITY},    {0.0f, -0.0f},      {-0.0f, 0.0f},     {-3, 0},
             {1e-40f, 3e-41f}, {0x1p-126f, 0.25f}, {0x1p-149f, 0.5f}, {0x3p-149f, -0.5f}},
      *rows;
  cudaMalloc(&rows, sizeof h);
  cudaMemcpy(rows, h, sizeof h, cudaMemcpyHostToDevice);
  evaluate<<<1, sizeof h / sizeof h[0]>>>(rows);
  cudaMemcpy(h, rows, sizeof h, cudaMemcpyDeviceToHost);
  const char *names[] = {"add", "mul", "div", "sqrt", "min", "max", "copysign"};
  for (Row &r : h) {
    printf("%a, %a\n ", r.a, r.b);
    for (int k = 0; k < 7; k++)
      printf(std::isnan(r.results[k]) ? " %s nan" : " %s %a", names[k], r.results[k]);
    printf("\n  < %d !>= %d == %d != %d isnan %d isinf %d isfinite %d signbit %d\n", r.less,
           r.notGreaterEqual, r.equal, r.notEqual, r.isNan, r.isInf, r.isFinite, r.sign);
  }
  return cudaGetLastError() != cudaSuccess;
}

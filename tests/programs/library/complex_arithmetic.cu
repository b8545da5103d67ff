// cuComplex.h in single and double precision: exact sums and products, and quotients and
// magnitudes to a few digits.
#include <cstdio>
#include <cuComplex.h>

struct Row {
  cuFloatComplex a, b, sum, product, fused, quotient;
  cuDoubleComplex power, inverse;
  float magnitude;
};

__global__ void evaluate(Row *rows) {
  Row &r = rows[threadIdx.x];
  r.sum = cuCaddf(r.a, cuConjf(r.b));
  r.product = cuCmulf(r.a, r.b);
  r.fused = cuCfmaf(r.a, r.a, cuCsubf(r.b, r.a));
  r.quotient = cuCdivf(r.a, r.b);
  r.magnitude = cuCabsf(r.a);
  cuDoubleComplex z = cuComplexFloatToDouble(r.a), power = z;
  for (int i = 1; i < 5; i++) power = cuCmul(power, z);
  r.power = power;
  r.inverse = cuCdiv(make_cuDoubleComplex(1, 0), z);
}

int main() {
  Row h[] = {{{3, 4}, {1, -3}}, {{-1.5f, 0.25f}, {2, 7}}, {{0.5f, -9}, {-6, 1.25f}}}, *rows;
  cudaMalloc(&rows, sizeof h);
  cudaMemcpy(rows, h, sizeof h, cudaMemcpyHostToDevice);
  evaluate<<<1, 3>>>(rows);
  cudaMemcpy(h, rows, sizeof h, cudaMemcpyDeviceToHost);
  for (Row &r : h) {
    printf("sum (%g, %g) product (%g, %g) fused (%g, %g)\n", r.sum.x, r.sum.y, r.product.x,
           r.product.y, r.fused.x, r.fused.y);
    printf("  quotient (%.4g, %.4g) magnitude %.4g\n", cuCrealf(r.quotient), cuCimagf(r.quotient),
           r.magnitude);
    printf("  fifth power (%.10f, %.10f) inverse (%.11g, %.11g)\n", r.power.x, r.power.y,
           cuCreal(r.inverse), cuCimag(r.inverse));
  }
  return cudaGetLastError() != cudaSuccess;
}

// cuComplex.h on the host and the device, with parts whose squares would overflow.
#include <cstdio>
#include <cuComplex.h>

__host__ __device__ void show(float scale) {
  cuComplex a = make_cuComplex(3 * scale, 4 * scale), b = make_cuComplex(scale, -2 * scale);
  cuComplex quotient = cuCdivf(a, b), sum = cuCaddf(quotient, cuConjf(quotient));
  cuDoubleComplex z = cuComplexFloatToDouble(quotient), one = make_cuDoubleComplex(1, 0);
  z = cuCsub(cuCfma(z, z, one), cuCmul(z, one));
  printf("%.3g %.3g, %.3g, %.3g, %.3g %.3g\n", cuCrealf(quotient), cuCimagf(quotient), cuCabsf(a),
         sum.x, cuCreal(z), cuCimag(z));
}

__global__ void on_device(float scale) { show(scale); }

int main() {
  show(1);
  on_device<<<1, 1>>>(1e30f);
  return cudaDeviceSynchronize();
}

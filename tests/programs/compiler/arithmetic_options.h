// Prints the results that --ftz, --prec-div, --fmad and --use_fast_math change.
#include <cstdio>

__global__ void compute(float large, float tiny, float one, float near_one, float square) {
  printf("large / large %.4g, 1 / large %.4g\n", large / (large * one), one / large);
  printf("tiny * 1 %.4g, __fmul_rn %.4g, __fmaf_ieee_rn %.4g\n", tiny * one, __fmul_rn(tiny, one),
         __fmaf_ieee_rn(tiny, one, tiny));
  printf("sqrtf %.4g, rsqrtf %.4g, __float2int_ru %d\n", sqrtf(tiny), rsqrtf(tiny),
         __float2int_ru(tiny));
  printf("logf %.4g, expf %.4g, cbrtf %.4g, nextafterf %.4g\n", logf(tiny), expf(-90 * one),
         cbrtf(tiny), nextafterf(0, one));
  printf("fused %.4g\n", near_one * near_one - square);
}

int main() {
  compute<<<1, 1>>>(2e38F, 1e-40F, 1, 1.0001F, 1.0001F * 1.0001F);
  return cudaDeviceSynchronize();
}

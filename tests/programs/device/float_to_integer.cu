// Float-to-integer conversions in the four rounding modes: ties, saturation at both ends and NaN.
#include <cmath>
#include <cstdio>

struct Row {
  float x;
  int rounded[4], fromDouble;
  unsigned unsignedRn, unsignedFromDouble;
  long long wide;
  unsigned long long unsignedWide;
  float saturated;
};

__global__ void convert(Row *rows, const double *doubles) {
  Row &r = rows[threadIdx.x];
  r.rounded[0] = __float2int_rn(r.x);
  r.rounded[1] = __float2int_rz(r.x);
  r.rounded[2] = __float2int_ru(r.x);
  r.rounded[3] = __float2int_rd(r.x);
  r.unsignedRn = __float2uint_rn(r.x);
  r.wide = __float2ll_rd(r.x);
  r.unsignedWide = __float2ull_ru(r.x);
  r.fromDouble = __double2int_rn(doubles[threadIdx.x]);
  r.unsignedFromDouble = __double2uint_rz(doubles[threadIdx.x]);
  r.saturated = __saturatef(r.x);
}

int main() {
  const int n = 14;
  const float xs[n] = {0.5f,     1.5f, 2.5f,    -0.5f,  -2.7f,    1e-40f,    0x1p31f,
                       -0x1p31f, 5e9f, 0x1p63f, -1e30f, INFINITY, -INFINITY, NAN};
  Row h[n] = {}, *rows;
  double wide[n], *doubles;
  for (int i = 0; i < n; i++) wide[i] = h[i].x = xs[i];
  cudaMalloc(&rows, sizeof h);
  cudaMalloc(&doubles, sizeof wide);
  cudaMemcpy(rows, h, sizeof h, cudaMemcpyHostToDevice);
  cudaMemcpy(doubles, wide, sizeof wide, cudaMemcpyHostToDevice);
  convert<<<1, n>>>(rows, doubles);
  cudaMemcpy(h, rows, sizeof h, cudaMemcpyDeviceToHost);
  for (Row &r : h) {
    printf("%g: rn %d rz %d ru %d rd %d saturate %g\n", r.x, r.rounded[0], r.rounded[1],
           r.rounded[2], r.rounded[3], r.saturated);
    printf("  u32 %u s64 %lld u64 %llu, from double: s32 %d u32 %u\n", r.unsignedRn, r.wide,
           r.unsignedWide, r.fromDouble, r.unsignedFromDouble);
  }
  return cudaGetLastError() != cudaSuccess;
}

// Sizes and alignments of the vector types on both sides, and vector loads and stores through
// global, read-only and shared memory.
#include <cstdio>

// clang-format off
#define TYPES(X)                                                                                \
  X(char2) X(char3) X(uchar4) X(short2) X(short3) X(ushort4) X(int2) X(int3) X(uint4) X(float2) \
  X(float3) X(float4) X(longlong2) X(double2) X(double3) X(dim3)
// clang-format on

struct Record {
  char4 c;
  float4 f;
  short2 s;
  double2 d;
  int3 i;
};
__device__ int layout[32];

__global__ void measure() {
  int *p = layout;
#define MEASURE(T) *p++ = sizeof(T), *p++ = alignof(T);
  TYPES(MEASURE)
}

__global__ void mix(const Record *__restrict__ in, Record *out) {
  __shared__ Record s[8];
  int t = threadIdx.x;
  s[t] = in[t];
  __syncthreads();
  Record r = s[7 - t];
  float4 f = __ldg(&in[t].f);
  char4 c = __ldg(&in[t].c);
  out[t].c = make_char4(r.c.w, r.c.z, c.y, c.x);
  out[t].f = make_float4(f.w + r.f.x, f.z, r.f.y, c.x);
  out[t].s = make_short2(r.s.y + c.x, r.s.x);
  out[t].d = make_double2(r.d.y, r.d.x + f.y);
  out[t].i = make_int3(r.i.z, r.s.x, r.i.x + r.i.y);
}

int main() {
  int sizes[32], *p = sizes;
  measure<<<1, 1>>>();
  cudaMemcpyFromSymbol(sizes, layout, sizeof sizes);
#define SHOW(T)                                                                                    \
  printf("%-9s host %zu/%zu device %d/%d\n", #T, sizeof(T), alignof(T), p[0], p[1]), p += 2;
  TYPES(SHOW)

  Record h[8], *d;
  for (int i = 0; i < 8; i++)
    h[i] = {make_char4(-100 + i, i, 2 * i, -i), make_float4(i, i + 0.5f, -i, 8 * i),
            make_short2(-30000 + i, 300 * i), make_double2(i * 0.25, 1e6 + i),
            make_int3(i, 100, -i)};
  cudaMalloc(&d, 2 * sizeof h);
  cudaMemcpy(d, h, sizeof h, cudaMemcpyHostToDevice);
  mix<<<1, 8>>>(d, d + 8);
  cudaMemcpy(h, d + 8, sizeof h, cudaMemcpyDeviceToHost);
  printf("record of %zu bytes\n", sizeof(Record));
  for (Record &r : h)
    printf("%d %d %d %d | %g %g %g %g | %d %d | %.2f %.2f | %d %d %d\n", r.c.x, r.c.y, r.c.z, r.c.w,
           r.f.x, r.f.y, r.f.z, r.f.w, r.s.x, r.s.y, r.d.x, r.d.y, r.i.x, r.i.y, r.i.z);
  return cudaGetLastError() != cudaSuccess;
}

// Instructions that no recorded GPU has, on numbers whose answers follow from the PTX manual.
// only: emu (it needs sm_100)
// env: CUEMU_DEVICE=b200
#include <cstdio>

static const char ptx[] = R"(.version 8.8
.target sm_100f
.address_size 64
.entry newest(.param .u64 .ptr .align 1 data) .maxntid 32 .maxclusterrank 2 {
  .reg .b64 p, x, y, z;
  .reg .b32 f<16>, rank, size;
  .reg .b16 h, g;
  ld.param.u64 p, [data];
  ld.global.L2::evict_last.v8.f32 {f0, f1, f2, f3, f4, f5, f6, f7}, [p];
  mov.b64 x, {f0, f1};
  mov.b64 y, {f2, f3};
  fma.rn.f32x2 z, x, y, x;
  mov.b64 {f8, f9}, z;
  mul.f32x2 z, x, y;
  sub.f32x2 z, y, z;
  mov.b64 {f10, f11}, z;
  mov.u32 rank, %cluster_ctarank;
  mov.u32 size, %cluster_nctarank;
  mad.wide.u32 p, rank, 4, p;
  mul.lo.u32 f6, f6, size;
  max.f32 f12, f4, f5, f6;
  min.abs.f32 f13, f7, f6, f5;
  cvt.rn.f16.f32 h, f1;
  cvt.rn.bf16.f32 g, f2;
  sub.f32.f16 f14, h, f7;
  fma.rn.f32.bf16 f15, g, g, f0;
  st.global.v8.f32 [p], {f8, f9, f10, f11, f12, f13, f14, f15};
})";

int main() {
  float numbers[] = {1, 2, 3, 4, 5, -6, 7, -8}, *data;
  cudaMalloc(&data, sizeof numbers);
  cudaMemcpy(data, numbers, sizeof numbers, cudaMemcpyHostToDevice);
  cudaLibrary_t library;
  cudaKernel_t kernel;
  void *arguments[] = {(void *)&data};
  cudaLibraryLoadData(&library, ptx, nullptr, nullptr, 0, nullptr, nullptr, 0);
  cudaLibraryGetKernel(&kernel, library, "newest");
  cudaLaunchKernel((void *)kernel, 1, 1, arguments, 0, nullptr);
  cudaMemcpy(numbers, data, sizeof numbers, cudaMemcpyDeviceToHost);
  for (float number : numbers) printf("%g\n", number);
  return cudaFree(data);
}

// Loads and stores with cache hints move whole values of every size; address spaces are told apart.
#include <cstdio>

__device__ __align__(16) unsigned char source[128], target[128];
__constant__ int constant[2] = {7, 8};

template <class T> __device__ void copy(const char *name) {
  for (int i = 0; i < 128; i++) source[i] = i * 37 + 200, target[i] = 0;
  __threadfence();
  const T *from = (const T *)source;
  T *to = (T *)target;
  __stwb(to, __ldca(from + 4));
  __stcg(to + 1, __ldcg(from + 3));
  __stcs(to + 2, __ldcs(from + 2));
  __stwt(to + 3, __ldlu(from + 1));
  to[4] = __ldcv(from);
  __threadfence();
  unsigned hash = 0;
  for (int i = 0; i < 128; i++) hash = hash * 31 + ((volatile unsigned char *)target)[i];
  printf("%08x %s\n", hash, name);
}
#define COPY(T) copy<T>(#T);

__global__ void hinted(){
    // clang-format off
  COPY(signed char) COPY(unsigned short) COPY(int) COPY(long) COPY(float) COPY(double)
  COPY(char2) COPY(uchar4) COPY(short4) COPY(int2) COPY(float2) COPY(float4) COPY(uint4) COPY(double2)
    // clang-format on
}

__global__ void readOnly(const float4 *__restrict__ in) {
  float4 v = __ldg(in);
  printf("%g %g %g %g %g %d %d %llx\n", v.x, v.y, v.z, v.w, __ldg((const float2 *)in + 1).x,
         __ldg((const signed char *)in + 7), __ldg((const short *)in + 3),
         __ldg((const long long *)in));
}

__device__ __noinline__ void classify(const char *name, const void *p) {
  printf("%s: %u%u%u%u\n", name, __isGlobal(p), __isShared(p), __isConstant(p), __isLocal(p));
}

__global__ void spaces(int i) {
  __shared__ int shared[2];
  int local[2] = {i, i + 1};
  classify("global", source);
  classify("shared", shared);
  classify("constant", constant);
  classify("local", local);
  asm volatile("st.shared.u32 [%0], 41;" ::"r"((unsigned)__cvta_generic_to_shared(shared + i))
               : "memory");
  printf("%d %d %d %d\n", *(int *)__cvta_shared_to_generic(__cvta_generic_to_shared(shared) + 4),
         *(int *)__cvta_constant_to_generic(__cvta_generic_to_constant(constant + i)),
         *(int *)__cvta_local_to_generic(__cvta_generic_to_local(local + i)),
         *(unsigned char *)__cvta_global_to_generic(__cvta_generic_to_global(source + i)));
}

int main() {
  float4 value = make_float4(1, -2, 3, 4), *in;
  cudaMalloc(&in, sizeof value);
  cudaMemcpy(in, &value, sizeof value, cudaMemcpyHostToDevice);
  hinted<<<1, 1>>>();
  readOnly<<<1, 1>>>(in);
  spaces<<<1, 1>>>(1);
  cudaFree(in);
  return cudaDeviceSynchronize() != cudaSuccess;
}

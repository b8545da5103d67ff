// One load or store instruction reaches global, shared, local and constant memory in different
// lanes; the address-space predicates and conversions tell them apart.
#include <cstdio>

__constant__ int constants[4] = {4000, 4001, 4002, 4003};
__device__ int globals[16][4];
__device__ int choices[16] = {0, 1, 2, 3, 3, 2, 1, 0, 1, 1, 2, 2, 0, 3, 0, 2};
__device__ int4 results[16];

__device__ __noinline__ int sum(const int *p) { return p[0] + p[1] + p[2] + p[3]; }
__device__ __noinline__ void fill(int *p, int first) {
  for (int i = 0; i < 4; i++) p[i] = first + i;
}
__device__ __noinline__ int space(const void *p) {
  return __isGlobal(p) ? 0 : __isShared(p) ? 1 : __isLocal(p) ? 2 : 3;
}

__global__ void visit() {
  __shared__ int shared[16][4];
  int t = threadIdx.x, choice = choices[t], local[4];
  int *writable[] = {globals[t], shared[t], local};
  for (int k = 0; k < 3; k++) fill(writable[(choice + k) % 3], 1000 * (k + 1) + 10 * t);
  __syncthreads();
  const int *p = choice == 3 ? constants : writable[(choice + 1) % 3];
  size_t offset = __cvta_generic_to_shared(shared[15 - t]);
  int mirrored = *(int *)__cvta_shared_to_generic(offset + sizeof(int));
  results[t] = make_int4(space(p), sum(p), local[choice], mirrored);
}

int main() {
  int4 h[16];
  visit<<<1, 16>>>();
  cudaMemcpyFromSymbol(h, results, sizeof h);
  const char *names[] = {"global", "shared", "local", "constant"};
  for (int4 r : h) printf("%-8s sum %d local %d mirrored %d\n", names[r.x & 3], r.y, r.z, r.w);
  return cudaGetLastError() != cudaSuccess;
}

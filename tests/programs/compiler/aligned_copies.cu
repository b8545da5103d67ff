// cuemu-cc turns copies of 16-byte-aligned objects into vector accesses; no value may change.
#include <cstdio>

struct alignas(16) Record {
  const char *name;
  double weight;
  float4 place;
  char tag;
};

__device__ Record records[3];
__constant__ int4 corner = {1, 2, 3, 4};

__global__ void shuffle() {
  __shared__ Record staged[2];
  Record mine = {threadIdx.x ? "odd" : "even", 0.5 + threadIdx.x, make_float4(1, 2, 3, 4), 'a'};
  int4 offset = corner;
  mine.place.z += offset.w;
  mine.tag += threadIdx.x;
  staged[threadIdx.x] = mine;
  __syncthreads();
  records[1 + threadIdx.x] = staged[1 - threadIdx.x];
  __syncthreads();
  Record got = records[1 + threadIdx.x];
  printf("%s %.1f %.0f %.0f %c\n", got.name, got.weight, got.place.z, got.place.w, got.tag);
}

int main() {
  shuffle<<<1, 2>>>();
  return cudaDeviceSynchronize();
}

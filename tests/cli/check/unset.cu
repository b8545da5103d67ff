#include "common.h"

struct Padded {
  char tag;
  double value;
  short extra;
};

struct Fields {
  unsigned low : 3, high : 9;
};

// says: in[0] is used in arithmetic, but nothing has set it
__global__ void doubled(const int *in, int *out) { *out = 2 * *in; } // finds: uninitialized

__global__ void branch(const int *in, int *out) {
  int value = *in;
  if (value) *out = 1; // finds: uninitialized
}

__global__ void index_with(const int *in, int *out) { out[*in] = 1; } // finds: uninitialized

__global__ void set_bit(int *flags) { *flags |= 4; } // finds: uninitialized

__global__ void print(const float *in) { printf("%d %g\n", 1, *in); } // finds: uninitialized

__global__ void print_int(const int *in) { printf("%d\n", *in); } // finds: uninitialized

__device__ float halve(float x) { return x / 2; } // finds: uninitialized

// says: it is a copy of memory that nothing had set
// says: the unset memory was read here
__global__ void far_from_the_read(const float *in, float *out) {
  __shared__ float staged[32];
  float kept[2];
  staged[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  kept[threadIdx.x % 2] = __shfl_xor_sync(FULL, staged[31 - threadIdx.x], 1);
  out[threadIdx.x] = halve(kept[threadIdx.x % 2]);
}

// Each block's shared memory starts afresh.
__global__ void left_by_other_block(int *out) {
  __shared__ int value;
  if (blockIdx.x == 0) value = 1;
  out[blockIdx.x] = value + 1; // finds: uninitialized
}

// says: in[25] is used
__global__ void short_copy(const int *in, int *out) {
  out[threadIdx.x] = in[threadIdx.x] + 1; // finds: uninitialized
}

__global__ void from_heap(int *out) {
  int *fresh = new int;
  *out = *fresh + 1; // finds: uninitialized
  delete fresh;
}

__global__ void copy_only(const int *in, int *out, bool wanted) {
  int value = in[threadIdx.x], other = value;
  out[threadIdx.x] = wanted ? other : 0;
  value = 3;
  out[32 + threadIdx.x] = value + 1;
}

__device__ Padded through(Padded p) { return p; }

__global__ void make(Padded *items, Fields *fields) {
  items[0].tag = 1;
  items[0].value = 2;
  fields->high = 5;
  items[1] = through(items[0]);
  items[2].value = items[1].value + items[1].tag + fields->high;
}

__global__ void add_rows(const char *rows, size_t pitch, int *out) {
  atomicAdd(out, rows[threadIdx.y * pitch + threadIdx.x]);
}

int main() {
  doubled<<<1, 1>>>(Ints(1, UNSET), Ints(1));
  branch<<<1, 1>>>(Ints(1, UNSET), Ints(1));
  index_with<<<1, 1>>>(Ints(1, UNSET), Ints(1));
  set_bit<<<1, 1>>>(Ints(1, UNSET));
  print<<<1, 1>>>(Buffer<float>(1, UNSET));
  print_int<<<1, 1>>>(Ints(1, UNSET));
  far_from_the_read<<<1, 32>>>(Buffer<float>(32, UNSET), Buffer<float>(32));
  left_by_other_block<<<2, 1>>>(Ints(2));
  from_heap<<<1, 1>>>(Ints(1));

  Ints partly(100, UNSET), copy(100);
  int host[100] = {};
  cudaMemcpy(partly, host, 100, cudaMemcpyHostToDevice);
  cudaMemcpy(copy, partly, sizeof host, cudaMemcpyDeviceToDevice);
  short_copy<<<1, 100>>>(copy, Ints(100));

  copy_only<<<1, 32>>>(Ints(32, UNSET), Ints(64, UNSET), true);
  make<<<1, 1>>>(Buffer<Padded>(3, UNSET), Buffer<Fields>(1, UNSET));
  Buffer<char> rows(512, UNSET);
  cudaMemcpy2D(rows, 128, host, 10, 10, 4, cudaMemcpyHostToDevice);
  add_rows<<<1, dim3(10, 4)>>>(rows, 128, Ints(1));
}

// Kinds of kernel that compiled code must run with no help from the interpreter. The host checks
// the results.
#include <cstdio>

const int SIDE = 28, CELLS = SIDE * SIDE;
__managed__ int in[3 * CELLS], out[CELLS];

// The idle threads on the rim work out indices below zero.
template <int BLOCK> __global__ void blur() {
  __shared__ int tile[BLOCK][BLOCK];
  unsigned tx = threadIdx.x, ty = threadIdx.y;
  int x = blockIdx.x * (BLOCK - 2) + tx - 1, y = blockIdx.y * (BLOCK - 2) + ty - 1;
  tile[ty][tx] = in[CELLS + y * SIDE + x];
  __syncthreads();
  if (tx >= 1 && tx < BLOCK - 1 && ty >= 1 && ty < BLOCK - 1 && x < SIDE && y < SIDE)
    out[y * SIDE + x] = tile[ty - 1][tx] + tile[ty][tx - 1] + tile[ty][tx + 1] + tile[ty + 1][tx];
}

__device__ __noinline__ int exchange(int value, int distance) {
  __shared__ int values[128];
  values[threadIdx.x] = value;
  __syncthreads();
  value = values[threadIdx.x ^ distance];
  asm volatile("bar.sync 1, 128;" ::: "memory");
  return value;
}

__device__ __noinline__ int add_partner(int value, int distance) {
  return value + exchange(value, distance);
}

__global__ void butterfly() {
  int sum = in[threadIdx.x];
#pragma unroll 1
  for (int distance = 1; __syncthreads_or(distance < 128); distance *= 2)
    sum = add_partner(sum, distance);
  out[threadIdx.x] = sum;
}

static int count_wrong(int count, int (*expected)(int)) {
  cudaDeviceSynchronize();
  int wrong = 0;
  for (int i = 0; i < count; i++) {
    wrong += out[i] != expected(i);
    out[i] = 0;
  }
  return wrong;
}

static int blurred(int i) {
  const int *cell = &in[CELLS + i];
  return cell[-SIDE] + cell[-1] + cell[1] + cell[SIDE];
}

static int total(int) {
  int sum = 0;
  for (int i = 0; i < 128; i++) sum += in[i];
  return sum;
}

int main() {
  for (int i = 0; i < 3 * CELLS; i++) in[i] = i * i % 1009;
  blur<16><<<dim3(2, 2), dim3(16, 16)>>>();
  int wrong = count_wrong(CELLS, blurred);
  blur<18><<<dim3(2, 2), dim3(18, 18)>>>();
  wrong += count_wrong(CELLS, blurred);
  butterfly<<<1, 128>>>();
  printf("%d wrong\n", wrong + count_wrong(128, total));
}

// Accesses that compiled code checks once for a warp, and that then step over an edge.
// only: emu (it faults)
// status: 66
#include <cstdio>

const int length = 100;

__global__ void strided(const int *in, int *sum, int first, int stride, int step) {
  int total = 0;
#pragma unroll 1
  for (int i = first + (int)threadIdx.x * stride, round = 0; round < 3; round++, i += step)
    total += in[i];
  atomicAdd(sum, total);
}

// The two loads share a check, and only the second strays.
__global__ void neighbours(const int *in, int *sum) {
  const int *own = in + threadIdx.x;
  atomicAdd(sum, own[0] + own[5]);
}

// Idle lanes overhang both ends of the first array, and must leave the others alone.
__global__ void overhang(int *sum, int end) {
  __shared__ int before[8], tile[20], after[8];
  int t = threadIdx.x;
  if (t < 8) before[t] = after[t] = 1000;
  if (t >= 4 && t < end) tile[t - 4] = t;
  __syncthreads();
  atomicAdd(sum, tile[t % 20] + before[t % 8] + after[t % 8]);
}

// One load meets a different object in each round.
__global__ void rows(const int *const *table, int *sum, int count) {
  int total = 0;
#pragma unroll 1
  for (int i = 0; i < count; i++) total += table[i][threadIdx.x];
  atomicAdd(sum, total);
}

// Each lane runs this loop alone, once its loads are known to be scattered.
__global__ void gather(const int *in, int *sum, int beyond) {
  int t = threadIdx.x, total = 0;
#pragma unroll 1
  for (int i = t * 7 % 90; i % 10; i++) total += in[in[i] * 37 % length + (t == 201) * beyond];
  atomicAdd(sum, total);
}

__global__ void far(const char *in, int *sum, unsigned first, long long back) {
  atomicAdd(sum, *(const int *)(in - back + 4ULL * (first + threadIdx.x)));
}

static int *in, *sum;

static void start() {
  cudaDeviceReset();
  cudaMallocManaged(&in, length * sizeof *in);
  cudaMallocManaged(&sum, sizeof *sum);
  for (int i = 0; i < length; i++) in[i] = i;
}

static void show(const char *name) {
  cudaError_t error = cudaDeviceSynchronize();
  if (error) {
    printf("%s: %s\n", name, cudaGetErrorName(error));
    start();
    return;
  }
  printf("%s: %d\n", name, *sum);
  *sum = 0;
}

int main() {
  start();
  strided<<<1, 32>>>(in, sum, 4, 3, 1), show("up to the end");
  strided<<<1, 32>>>(in, sum, 95, -3, -1), show("down to the start");
  strided<<<1, 32>>>(in, sum, 94, -3, -1), show("below the start");
  neighbours<<<1, 96>>>(in, sum), show("neighbours");
  overhang<<<1, 32>>>(sum, 24), show("overhang");
  overhang<<<1, 32>>>(sum, 25), show("one lane too many");
  gather<<<1, 256>>>(in, sum, 0), show("gather");
  gather<<<1, 256>>>(in, sum, length), show("gather beyond");
  far<<<1, 32>>>((char *)in, sum, 0xffffffe0, 4 * 0xffffffe0LL), show("highest indices");
  far<<<1, 32>>>((char *)in, sum, 0, -2), show("misaligned");
  far<<<1, 32>>>((char *)in, sum, 0xfffffff0, 4 * 0xfffffff0LL), show("indices that wrap");
  strided<<<1, 32>>>(in, sum, 0, 1 << 26, 0), show("huge stride");

  int **table, *freed;
  cudaMallocManaged(&table, 3 * sizeof *table);
  cudaMalloc(&freed, length * sizeof *freed);
  table[0] = in, table[1] = freed, table[2] = in + 50;
  cudaMemcpy(freed, in, length * sizeof *in, cudaMemcpyDefault);
  rows<<<1, 32>>>(table, sum, 3), show("rows");
  cudaFree(freed);
  rows<<<1, 32>>>(table, sum, 3), show("a freed row");
}

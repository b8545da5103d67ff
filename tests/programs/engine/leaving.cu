// Warps that pass between compiled code and the interpreter, with lanes waiting and values held as
// scalars. The loops outlast a turn. The host works out what each thread should get.
// only: emu (a GPU prints its warps in any order)
#include <cstdio>

const int threads = 77, turns = 9000;

__host__ __device__ unsigned churn(unsigned x, int count) {
#pragma unroll 1
  for (int i = 0; i < count; i++) x = x * 5 + i;
  return x;
}

__host__ __device__ unsigned diverged(int t, int count) {
  unsigned kept = t * 3 + 1, x = t;
#pragma unroll 1
  for (int round = 0; round < t % 4; round++)
    x += t < 40 ? churn(x, count + t) : kept * round + churn(x, count);
  return x + kept;
}

// Deep enough for compiled code to unwind the host's stack.
__host__ __device__ __noinline__ unsigned descend(unsigned x, int depth) {
  if (depth == 0) return churn(x, turns);
  unsigned below = descend(x + 1, depth - 1);
  return below * below + x;
}

__host__ __device__ __noinline__ unsigned shallow(unsigned x, int depth) {
  return x % 3 ? x : churn(x, turns + depth);
}

__host__ __device__ unsigned called(int t) {
  unsigned (*volatile callee)(unsigned, int) = t % 5 < 2 || t >= 64 ? descend : shallow;
  return callee(t, 120 + t % 16);
}

__device__ __noinline__ unsigned exit_or_exchange(unsigned x, int t, int count) {
  if (t % 8 >= 6) asm volatile("exit;");
  if (t % 2) x = churn(x, count);
  __syncthreads();
  return x;
}

// A register that has no value yet when the warp pauses must not disturb those that have.
__device__ unsigned set_late(unsigned x, int count) {
  asm("{ .reg .b32 i, sum, late; .reg .pred more, wanted; mov.b32 i, 0; mov.b32 sum, %0;\n"
      "again: mad.lo.s32 sum, sum, 5, i; add.s32 i, i, 1; setp.lt.s32 more, i, %1;\n"
      "@more bra again; add.s32 %0, sum, i; setp.gt.s32 wanted, %1, 0;\n"
      "@wanted mov.u32 late, %%ctaid.x; @wanted add.s32 %0, %0, late; }"
      : "+r"(x)
      : "r"(count));
  return x;
}

__global__ void travel(unsigned (*out)[threads], int count) {
  int t = threadIdx.x;
  out[0][t] = set_late(t, count);
  out[1][t] = diverged(t, count);
  out[2][t] = called(t);
  unsigned pair = 3U << (t & 30);
  if (t % 2)
    out[3][t] = __shfl_xor_sync(pair, churn(t, count), 1);
  else if (t + 1 < threads)
    out[3][t] = __shfl_xor_sync(pair, t, 1);
  out[4][t] = exit_or_exchange(t, t, count);
}

__global__ void take_turns() {
  for (int phase = 0; phase < 3; phase++) {
    if (threadIdx.x % 32 == 0) printf("phase %d, warp %u\n", phase, threadIdx.x / 32);
    __syncthreads();
  }
}

__global__ void lock_step(volatile int *turn, unsigned *sum) {
  while (*turn != threads - 1 - (int)threadIdx.x) continue;
  *(volatile unsigned *)sum = *(volatile unsigned *)sum * 3 + threadIdx.x;
  __threadfence();
  *turn = *turn + 1;
}

// This is no deadlock, though nothing changes but a scalar of the warp that does not spin.
__global__ void count_then_release(int count) {
  __shared__ volatile int flag;
  flag = 0;
  __syncthreads();
  if (threadIdx.y == 0) {
    while (!flag) __syncthreads();
    return;
  }
  for (int i = 0; i < count; i++) {
#pragma unroll
    for (int k = 0; k < 32; k++) __syncthreads();
  }
  flag = 1;
}

int main() {
  unsigned(*out)[threads];
  cudaDeviceSetLimit(cudaLimitStackSize, 16 << 10);
  cudaMallocManaged(&out, 6 * sizeof *out);
  cudaMemset(out, 0, 6 * sizeof *out);
  travel<<<1, threads>>>(out, turns);
  lock_step<<<1, threads>>>((int *)out[5], out[5] + 1);
  count_then_release<<<1, dim3(32, 2)>>>(8000);
  take_turns<<<1, 64>>>();
  cudaDeviceSynchronize();
  int wrong[5] = {};
  unsigned sum = 0;
  for (int t = 0; t < threads; t++) {
    wrong[0] += out[0][t] != churn(t, turns) + turns;
    wrong[1] += out[1][t] != diverged(t, turns);
    wrong[2] += out[2][t] != called(t);
    wrong[3] += out[3][t] != (t % 2 ? t - 1 : t + 1 < threads ? churn(t + 1, turns) : 0);
    wrong[4] += out[4][t] != (t % 8 >= 6 ? 0 : t % 2 ? churn(t, turns) : t);
    sum = sum * 3 + (threads - 1 - t);
  }
  printf("%d %d %d %d %d %d\n", wrong[0], wrong[1], wrong[2], wrong[3], wrong[4], out[5][1] != sum);
  cudaFree(out);
}

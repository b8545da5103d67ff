// flags: -arch=sm_90
// cp.async.bulk brings global memory into shared memory, and an mbarrier counts the bytes.
#include <cstdio>

constexpr int threads = 64, blocks = 3, rounds = 4, tile = 4 * threads;
constexpr int total = blocks * rounds * tile, most_tries = 1 << 20;

__device__ unsigned shared_address(const void *pointer) {
  return (unsigned)__cvta_generic_to_shared(pointer);
}

__device__ void start_barrier(unsigned barrier, unsigned arrivals) {
  if (threadIdx.x == 0)
    asm volatile("mbarrier.init.shared.b64 [%0], %1; fence.proxy.async;" ::"r"(barrier),
                 "r"(arrivals)
                 : "memory");
  __syncthreads();
}

__device__ void copy(int *to, const int *from, unsigned bytes, unsigned barrier) {
  asm volatile(
      "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::
          "r"(shared_address(to)),
      "l"(__cvta_generic_to_global(from)), "r"(bytes), "r"(barrier)
      : "memory");
}

__device__ void arrive_expecting(unsigned barrier, unsigned bytes) {
  asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(barrier), "r"(bytes)
               : "memory");
}

__device__ bool is_over(unsigned barrier, unsigned parity) {
  unsigned over;
  asm volatile("{ .reg .pred p; mbarrier.test_wait.parity.shared.b64 p, [%1], %2;"
               "selp.u32 %0, 1, 0, p; }"
               : "=r"(over)
               : "r"(barrier), "r"(parity)
               : "memory");
  return over;
}

__device__ bool wait_for(unsigned barrier, unsigned parity) {
  for (int i = 0; i < most_tries; i++)
    if (is_over(barrier, parity)) return true;
  return false;
}

// The last thread fetches each tile, in odd rounds before the barrier expects it.
__global__ void reverse_tiles(const int *in, int *out) {
  __shared__ __align__(16) int stage[tile];
  __shared__ unsigned long long state;
  unsigned barrier = shared_address(&state);
  start_barrier(barrier, 1);
  for (int round = 0; round < rounds; round++) {
    unsigned first = (blockIdx.x * rounds + round) * tile;
    if (threadIdx.x == threads - 1) {
      if (round % 2 == 0) arrive_expecting(barrier, sizeof stage);
      copy(stage, in + first, sizeof stage, barrier);
      if (round % 2 == 1) arrive_expecting(barrier, sizeof stage);
    }
    bool landed = wait_for(barrier, round % 2);
    for (unsigned i = threadIdx.x; i < tile; i += threads)
      out[first + i] = landed ? stage[tile - 1 - i] : -1;
    __syncthreads();
  }
}

// Each thread fetches a row of its own length, and adds up its neighbour's.
__global__ void sum_rows(const int *in, int *out) {
  __shared__ __align__(16) int rows[threads][12];
  __shared__ unsigned long long state;
  unsigned barrier = shared_address(&state), t = threadIdx.x, other = threads - 1 - t;
  start_barrier(barrier, threads);
  unsigned bytes = 16 * (1 + t % 3);
  arrive_expecting(barrier, bytes);
  copy(rows[t], &in[(size_t)12 * t], bytes, barrier);
  if (!wait_for(barrier, 0)) return;
  int sum = 0;
  for (unsigned i = 0; i < 4 * (1 + other % 3); i++) sum += rows[other][i];
  out[t] = sum;
}

// Every arrival is in, but the phase lasts until the second half has come.
__global__ void hold_phase(const int *in, int *out) {
  __shared__ __align__(16) int stage[8];
  __shared__ unsigned long long state;
  unsigned barrier = shared_address(&state);
  start_barrier(barrier, 1);
  arrive_expecting(barrier, sizeof stage);
  out[0] = is_over(barrier, 0);
  copy(stage, in, sizeof stage / 2, barrier);
  out[1] = is_over(barrier, 0);
  copy(stage + 4, in + 100, sizeof stage / 2, barrier);
  out[2] = wait_for(barrier, 0);
  out[3] = stage[3] + stage[7];
}

int main() {
  static int host[total];
  for (int i = 0; i < total; i++) host[i] = i;
  int *in, *out;
  cudaMalloc(&in, sizeof host);
  cudaMalloc(&out, sizeof host);
  cudaMemcpy(in, host, sizeof host, cudaMemcpyHostToDevice);

  reverse_tiles<<<blocks, threads>>>(in, out);
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  int right = 0;
  for (int i = 0; i < total; i++) right += host[i] == i / tile * tile + tile - 1 - i % tile;
  printf("reversed: %d of %d\n", right, total);

  sum_rows<<<1, threads>>>(in, out);
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  printf("rows: %d %d %d ... %d\n", host[0], host[1], host[2], host[threads - 1]);

  hold_phase<<<1, 1>>>(in, out);
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  printf("over: %d %d %d, with %d\n", host[0], host[1], host[2], host[3]);

  cudaFree(in);
  cudaFree(out);
  printf("%s\n", cudaGetErrorName(cudaGetLastError()));
}

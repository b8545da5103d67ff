// An asynchronous copy lands only when it is waited for, so a read before that gives the old value.
// flags: -arch=sm_80
// only: emu (a GPU may land it at any time)
#include <cstdio>
#include <cuda_pipeline.h>

__device__ int fresh[2] = {1, 2};

__global__ void by_groups() {
  __shared__ volatile int stages[2];
  for (int stage = 0; stage < 2; stage++) {
    stages[stage] = 0;
    __pipeline_memcpy_async((int *)&stages[stage], &fresh[stage], 4);
    __pipeline_commit();
  }
  printf("issued: %d %d\n", stages[0], stages[1]);
  __pipeline_wait_prior(1);
  printf("one group pending: %d %d\n", stages[0], stages[1]);
  __pipeline_wait_prior(0);
  printf("none pending: %d %d\n", stages[0], stages[1]);
}

// Lanes that issue a copy together each have their own groups, and wait on their own.
__global__ void by_lanes() {
  __shared__ volatile int cells[2][4];
  unsigned lane = threadIdx.x;
  for (int stage = 0; stage < 2; stage++) {
    cells[stage][lane] = 0;
    __pipeline_memcpy_async((int *)&cells[stage][lane], &fresh[stage], 4);
    if (stage || lane % 2) __pipeline_commit();
    __syncwarp(0xf);
  }
  for (int round = 0; round < 2; round++) {
    if (!round) __pipeline_wait_prior(1);
    if (round && lane < 2) __pipeline_wait_prior(0);
    __syncwarp(0xf);
    printf("round %d, lane %u: %d %d\n", round, lane, cells[0][lane], cells[1][lane]);
  }
}

__global__ void by_mbarrier() {
  __shared__ volatile int cell;
  __shared__ __mbarrier_t landed;
  cell = 0;
  __mbarrier_init(&landed, 2);
  __pipeline_memcpy_async((int *)&cell, fresh, 4);
  __pipeline_arrive_on(&landed);
  for (int arrivals = 1; arrivals <= 2; arrivals++) {
    bool is_over = __mbarrier_test_wait(&landed, __mbarrier_arrive(&landed));
    printf("%d of 2 arrivals: over %d, cell %d\n", arrivals, is_over, cell);
  }
}

int main() {
  by_groups<<<1, 1>>>();
  by_lanes<<<1, 4>>>();
  by_mbarrier<<<1, 1>>>();
  return cudaDeviceSynchronize();
}

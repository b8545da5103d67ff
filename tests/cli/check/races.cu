#include "common.h"

// says: thread (0,0,0) of block (1,0,0) writes out[0] and thread (0,0,0) of block (0,0,0) writes it
__global__ void between_blocks(int *out) { *out = (int)blockIdx.x; } // finds: race

__global__ void within_one_store(int *out) { *out = (int)threadIdx.x; } // finds: race

// It is a race though every value is zero.
__global__ void shift(int *data) { data[threadIdx.x] = data[threadIdx.x + 1]; } // finds: race

__global__ void increment(int *count) { *count += 1; } // finds: race

__global__ void bytes_overlap(int *words) {
  if (threadIdx.x == 0) words[0] = 1;
  if (threadIdx.x == 32) ((char *)words)[3] = 2; // finds: race
}

__global__ void total_too_soon(int *out) {
  __shared__ int total;
  if (threadIdx.x == 0) total = 0;
  __syncthreads();
  atomicAdd(&total, 1);
  if (threadIdx.x == 63) *out = total; // finds: race
}

__global__ void cleared_too_late(int *total) {
  if (threadIdx.x == 0) *total = 0;
  atomicAdd(total, 1); // finds: race
}

__global__ void half_synced(int *data) {
  unsigned t = threadIdx.x;
  data[t] = 1;
  if (t < 16) {
    __syncwarp(0xffff);
    data[32 + t] = data[15 - t];
    data[48 + t] = data[16 + t]; // finds: race
  }
}

__global__ void syncwarp_across_warps(int *data) {
  data[threadIdx.x] = 1; // finds: race
  __syncwarp();
  data[64 + threadIdx.x] = data[63 - threadIdx.x];
}

__global__ void flag_without_fence(volatile int *flag, int *data) {
  if (blockIdx.x == 0) {
    data[0] = 1;
    *flag = 1;
  } else {
    while (!*flag) continue;
    data[1] = data[0]; // finds: race
  }
}

__global__ void fence_too_narrow(int *flag, int *data) {
  if (blockIdx.x == 0) {
    data[0] = 1;
    __threadfence_block();
    atomicExch(flag, 1);
  } else {
    while (!atomicAdd(flag, 0)) continue;
    data[1] = data[0]; // finds: race
  }
}

__global__ void written_after_fence(int *flag, int *data) {
  if (blockIdx.x == 0) {
    __threadfence();
    data[0] = 1;
    atomicExch(flag, 1);
  } else {
    while (!atomicAdd(flag, 0)) continue;
    data[1] = data[0]; // finds: race
  }
}

__global__ void two_locks(int *locks, int *count) {
  while (atomicCAS(&locks[blockIdx.x], 0, 1)) continue;
  __threadfence();
  *count = (int)blockIdx.x; // finds: race
  __threadfence();
  atomicExch(&locks[blockIdx.x], 0);
}

// Blocks this long take turns.
__global__ void slow_blocks(int *data) {
  int sum = 0;
  data[blockIdx.x] = 1;
  for (int i = 0; i < 100000; i++) sum += data[blockIdx.x];
  if (blockIdx.x == 1) data[2] = sum + data[0]; // finds: race
}

int main() {
  between_blocks<<<2, 1>>>(Ints(1));
  within_one_store<<<1, 2>>>(Ints(1));
  shift<<<1, 32>>>(Ints(33));
  increment<<<1, 32>>>(Ints(1));
  bytes_overlap<<<1, 64>>>(Ints(1));
  total_too_soon<<<1, 64>>>(Ints(1));
  cleared_too_late<<<1, 32>>>(Ints(1));
  half_synced<<<1, 32>>>(Ints(64));
  syncwarp_across_warps<<<1, 64>>>(Ints(128));
  flag_without_fence<<<2, 1>>>(Ints(1), Ints(2));
  fence_too_narrow<<<2, 1>>>(Ints(1), Ints(2));
  written_after_fence<<<2, 1>>>(Ints(1), Ints(2));
  two_locks<<<2, 1>>>(Ints(2), Ints(1));
  slow_blocks<<<2, 1>>>(Ints(3));
}

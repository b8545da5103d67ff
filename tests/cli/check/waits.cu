#include "common.h"

__global__ void in_both_branches() {
  if (threadIdx.x < 32) {
    __syncthreads(); // finds: barrier-divergence
  } else {
    __threadfence();
    __syncthreads();
  }
}

// says: waits at this barrier, but thread (16,0,0) goes past it
__global__ void skipped(int *out) {
  if (threadIdx.x < 16) __syncthreads(); // finds: barrier-divergence
  out[threadIdx.x] = 1;
}

__global__ void uneven_rounds(int *out) {
  for (unsigned i = threadIdx.x; i < 100; i += blockDim.x)
    __syncthreads(); // finds: barrier-divergence
  out[threadIdx.x] = 1;
}

__device__ void wait_for_all() { __syncthreads(); }

__global__ void one_helper_twice() {
  if (threadIdx.x < 32) wait_for_all(); // finds: barrier-divergence
  wait_for_all();
}

__global__ void leaves_early(int *out, unsigned n) {
  if (threadIdx.x >= n) {
    out[threadIdx.x] = 0;
    return;
  }
  for (unsigned i = 0; i < 3; i++) {
    if (out[threadIdx.x] + threadIdx.x == 20 + i) return;
    __syncthreads();
  }
  out[threadIdx.x] = __shfl_sync(FULL, 1, 0);
}

// says: the mask names but which goes past
__global__ void full_mask_in_branch(int *out) {
  int value = 1;
  if (threadIdx.x < 16) value = __shfl_xor_sync(FULL, value, 1); // finds: warp-mask
  out[threadIdx.x] = value;
}

__global__ void masks_differ(int *out) {
  out[threadIdx.x] = __any_sync(threadIdx.x < 16 ? 0xffff : FULL, 1); // finds: warp-mask
}

__global__ void short_warp(int *out) {
  int sum = 1;
  for (int distance = 16; distance; distance /= 2)
    sum += __shfl_down_sync(FULL, sum, distance); // finds: warp-mask
  if (threadIdx.x == 0) *out = sum;
}

// Only lanes whose sums nobody wants fetch from beyond the mask.
__global__ void idle_lanes_stray(int *out) {
  if (threadIdx.x >= 8) return;
  int sum = 1;
  for (int distance = 4; distance; distance /= 2) sum += __shfl_down_sync(0xff, sum, distance);
  if (threadIdx.x == 0) *out = sum;
}

// says: wait here for every lane of mask 0xffffffff
// says: thread (16,0,0) and 15 more wait here for the rest of the block
__global__ void crossed() {
  if (threadIdx.x < 16) __syncwarp(); // finds: deadlock warp-mask
  __syncthreads();
}

__global__ void never_released(int *lock) {
  while (atomicCAS(lock, 0, 1)) continue; // finds: deadlock
}

int main() {
  in_both_branches<<<1, 64>>>();
  skipped<<<1, 64>>>(Ints(64));
  uneven_rounds<<<1, 64>>>(Ints(64));
  one_helper_twice<<<1, 64>>>();
  leaves_early<<<1, 64>>>(Ints(64), 50);
  full_mask_in_branch<<<1, 32>>>(Ints(32));
  masks_differ<<<1, 32>>>(Ints(32));
  short_warp<<<1, 20>>>(Ints(1));
  idle_lanes_stray<<<1, 32>>>(Ints(1));
  crossed<<<1, 32>>>();
  recover();
  never_released<<<1, 2>>>(Ints(1));
}

// Atomics that name a memory order and a scope.
#include <cstdio>

#define RELAXED __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE

__device__ int count, least, ready, claimed, winners, message;
__device__ unsigned bits;
__device__ double halves;

__global__ void update() {
  int id = blockIdx.x * blockDim.x + threadIdx.x, expected = 0;
  __nv_atomic_fetch_add(&count, 2, RELAXED);
  __nv_atomic_sub(&count, 1, RELAXED);
  __nv_atomic_min(&least, -id, RELAXED);
  __nv_atomic_fetch_or(&bits, 1u << id % 5, RELAXED);
  __nv_atomic_add(&halves, 0.5, RELAXED);
  if (__nv_atomic_compare_exchange_n(&claimed, &expected, 1, false, __NV_ATOMIC_RELAXED, RELAXED)) {
    atomicAdd(&winners, 1);
    message = 42;
    __nv_atomic_store_n(&ready, 1, __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_DEVICE);
  }
  if (__nv_atomic_load_n(&ready, __NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_DEVICE) && message != 42)
    printf("the flag came before the message\n");
}

__global__ void show() {
  int old = __nv_atomic_exchange_n(&count, 7, RELAXED);
  printf("%d %d %d %#x %g %d\n", old, count, least, bits, halves, winners);
}

int main() {
  update<<<4, 64>>>();
  show<<<1, 1>>>();
  return cudaDeviceSynchronize();
}

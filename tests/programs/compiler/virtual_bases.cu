// only: clang, since nvcc 13.0 makes this an empty kernel
// Constructors of classes with a virtual base, which are handed a table of vtables.
#include <cstdio>

struct Base {
  int shared = 1;
  __device__ virtual int value() { return shared; }
};
struct Left : virtual Base {
  int left = 20;
  __device__ int value() override { return left + shared; }
};
struct Right : virtual Base {
  int right = 300;
};
struct Both : Left, Right {};

__device__ __noinline__ int total(Right *object) { return object->value() + object->right; }

__global__ void diamond() {
  Both both;
  Right alone;
  both.shared = 5;
  printf("%d\n", total(threadIdx.x ? &both : &alone));
}

int main() {
  diamond<<<1, 2>>>();
  return cudaDeviceSynchronize();
}

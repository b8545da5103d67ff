// Every atomic, type and scope: what it returns and what it leaves, with signs that tell types
// apart.
#include "table.h"

const int n = 6;
__device__ long long operands[n] = {0, 1, -1, 5, -0x7fffffff00000003, 0x100000005};
__device__ unsigned long long slots[n * n];

// Each thread has a slot of its own, and the row holds the old and the new value together.
template <class T, class Operation> __device__ unsigned long long apply(Operation operation) {
  T *slot = (T *)&slots[threadIdx.x];
  *slot = (T)operands[threadIdx.x % n];
  T old = operation(slot, (T)operands[threadIdx.x / n]);
  return cell(old) * 31 + cell(*slot);
}
#define TRY(T, ...)                                                                                \
  record(row++, #T " " #__VA_ARGS__, apply<T>([](T *p, T v) { return __VA_ARGS__; }), false);
#define SCOPES(T, name, ...)                                                                       \
  TRY(T, name(__VA_ARGS__)) TRY(T, name##_block(__VA_ARGS__)) TRY(T, name##_system(__VA_ARGS__))
#define NARROW(name, ...) SCOPES(int, name, __VA_ARGS__) SCOPES(unsigned, name, __VA_ARGS__)
#define COMMON(name, ...) NARROW(name, __VA_ARGS__) SCOPES(unsigned long long, name, __VA_ARGS__)
#define INTEGERS(name) COMMON(name, p, v) SCOPES(long long, name, p, v)

__global__ void evaluate() {
  int row = 0;
  // clang-format off
  COMMON(atomicAdd, p, v) SCOPES(float, atomicAdd, p, v) SCOPES(double, atomicAdd, p, v)
  NARROW(atomicSub, p, v) COMMON(atomicExch, p, v) SCOPES(float, atomicExch, p, v)
  INTEGERS(atomicMin) INTEGERS(atomicMax) INTEGERS(atomicAnd) INTEGERS(atomicOr) INTEGERS(atomicXor)
  SCOPES(unsigned, atomicInc, p, v) SCOPES(unsigned, atomicDec, p, v)
  COMMON(atomicCAS, p, v, 77) TRY(unsigned short, atomicCAS(p, v, 77))
  // clang-format on
}

int main() {
  evaluate<<<1, n * n>>>();
  printDigests();
}

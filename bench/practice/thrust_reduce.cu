// Thrust's sum of integers.
#include "../practice.h"

// CCCL is optional, and clang-tidy reads this file without it.
#if __has_include(<thrust/reduce.h>)
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>

namespace thrust_reduce {

void run(int n, const int *in, int *out) {
  int sum = thrust::reduce(thrust::device, in, in + n);
  cudaMemcpy(out, &sum, sizeof sum, cudaMemcpyHostToDevice);
}

PRACTICE(thrust_reduce) {
  // Thrust has another kernel for fewer numbers than a block holds.
  const int n = b->is_small ? 20000 : 24000000;
  pass_number(b, ELEMENT_INT, n);
  pass_random(b, ELEMENT_INT, n, 0, 64);
  pass_zeros(b, ELEMENT_INT, 1);
}

} // namespace thrust_reduce
#endif

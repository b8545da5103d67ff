// Thrust's radix sort of 32-bit keys.
#include "../practice.h"

// CCCL is optional, and clang-tidy reads this file without it.
#if __has_include(<thrust/sort.h>)
#include <thrust/execution_policy.h>
#include <thrust/sort.h>

namespace thrust_sort {

void run(int n, const unsigned *in, unsigned *out, unsigned *) {
  cudaMemcpy(out, in, n * sizeof *in, cudaMemcpyDeviceToDevice);
  thrust::sort(thrust::device, out, out + n);
}

PRACTICE(thrust_sort) {
  // Thrust has another kernel for fewer keys than a block holds.
  const int n = b->is_small ? 20000 : 1000000;
  pass_number(b, ELEMENT_INT, n);
  unsigned *keys = (unsigned *)pass_random(b, ELEMENT_INT, n, 0, 1 << 24);
  for (int i = 0; i < n; i++) keys[i] *= 2654435761u; // to fill all 32 bits
  pass_zeros(b, ELEMENT_INT, n);
  pass_scratch(b, ELEMENT_INT, n);
}

} // namespace thrust_sort
#endif

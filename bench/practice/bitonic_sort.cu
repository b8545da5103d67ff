// Each block sorts a segment in shared memory. A thread finds its partner by xor.
#include "../practice.h"

namespace bitonic_sort {

__global__ void sort_segments(const int *in, int *out) {
  extern __shared__ int keys[];
  unsigned tid = threadIdx.x, offset = blockIdx.x * blockDim.x;
  keys[tid] = in[offset + tid];
  __syncthreads();
  for (unsigned size = 2; size <= blockDim.x; size <<= 1) {
    for (unsigned stride = size >> 1; stride > 0; stride >>= 1) {
      unsigned partner = tid ^ stride;
      if (partner > tid) {
        int mine = keys[tid], theirs = keys[partner];
        bool ascending = (tid & size) == 0;
        if ((mine > theirs) == ascending) {
          keys[tid] = theirs;
          keys[partner] = mine;
        }
      }
      __syncthreads();
    }
  }
  out[offset + tid] = keys[tid];
}

void run(int segments, int length, const int *in, int *out) {
  sort_segments<<<segments, length, length * sizeof(int)>>>(in, out);
}

PRACTICE(bitonic_sort) {
  const int segments = b->is_small ? 2 : 512, length = 512;
  pass_number(b, ELEMENT_INT, segments);
  pass_number(b, ELEMENT_INT, length);
  pass_random(b, ELEMENT_INT, segments * length, 0, 1 << 24);
  pass_zeros(b, ELEMENT_INT, segments * length);
}

} // namespace bitonic_sort

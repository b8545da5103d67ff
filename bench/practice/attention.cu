// Attention with an online softmax. A thread keeps one query and its output in registers, while
// tiles of keys and values pass through shared memory.
#include "../practice.h"

namespace attention {

constexpr int DIM = 64, QUERIES = 64, KEYS = 32;

__global__ void attend(int length, float scale, const float *q, const float *k, const float *v,
                       float *out) {
  __shared__ float keys[KEYS][DIM], values[KEYS][DIM];
  size_t head = (size_t)blockIdx.y * length * DIM;
  int row = blockIdx.x * QUERIES + threadIdx.x;
  float query[DIM], sums[DIM], largest = -INFINITY, total = 0;
#pragma unroll
  for (int d = 0; d < DIM; d++) {
    query[d] = q[head + row * DIM + d] * scale;
    sums[d] = 0;
  }

  for (int start = 0; start < length; start += KEYS) {
    for (int i = threadIdx.x; i < KEYS * DIM; i += blockDim.x) {
      keys[i / DIM][i % DIM] = k[head + start * DIM + i];
      values[i / DIM][i % DIM] = v[head + start * DIM + i];
    }
    __syncthreads();
    for (int j = 0; j < KEYS; j++) {
      float score = 0;
#pragma unroll
      for (int d = 0; d < DIM; d++) score += query[d] * keys[j][d];
      float new_largest = fmaxf(largest, score);
      float shrink = __expf(largest - new_largest), weight = __expf(score - new_largest);
      total = total * shrink + weight;
#pragma unroll
      for (int d = 0; d < DIM; d++) sums[d] = sums[d] * shrink + weight * values[j][d];
      largest = new_largest;
    }
    __syncthreads();
  }

#pragma unroll
  for (int d = 0; d < DIM; d++) out[head + row * DIM + d] = sums[d] / total;
}

void run(int heads, int length, const float *q, const float *k, const float *v, float *out) {
  attend<<<dim3(length / QUERIES, heads), QUERIES>>>(length, 1 / sqrtf(DIM), q, k, v, out);
}

PRACTICE(attention) {
  const int heads = b->is_small ? 1 : 4, length = b->is_small ? QUERIES : 512;
  pass_number(b, ELEMENT_INT, heads);
  pass_number(b, ELEMENT_INT, length);
  for (int i = 0; i < 3; i++) pass_random(b, ELEMENT_FLOAT, heads * length * DIM, -2, 2);
  pass_zeros(b, ELEMENT_FLOAT, heads * length * DIM);
}

} // namespace attention

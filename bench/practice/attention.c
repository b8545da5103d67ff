#include <math.h>

enum { DIM = 64 };

// A row of scores fits in the cache, so the softmax is the plain one.
void attention(int heads, int length, const float *restrict q, const float *restrict k,
               const float *restrict v, float *restrict out) {
#pragma omp parallel for
  for (int row = 0; row < heads * length; row++) {
    const float *keys = k + row / length * length * DIM, *values = v + row / length * length * DIM;
    float scores[length], sums[DIM] = {0}, largest = -1e30F, total = 0;
    for (int j = 0; j < length; j++) {
      float score = 0;
      for (int d = 0; d < DIM; d++) score += q[row * DIM + d] * keys[j * DIM + d];
      scores[j] = score / sqrtf(DIM);
      largest = fmaxf(largest, scores[j]);
    }
    for (int j = 0; j < length; j++) {
      scores[j] = expf(scores[j] - largest);
      total += scores[j];
    }
    for (int j = 0; j < length; j++)
      for (int d = 0; d < DIM; d++) sums[d] += scores[j] * values[j * DIM + d];
    for (int d = 0; d < DIM; d++) out[row * DIM + d] = sums[d] / total;
  }
}

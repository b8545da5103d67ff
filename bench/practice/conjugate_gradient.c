#include <string.h>

enum { MAX_ITERATIONS = 200, CHECK_EVERY = 10 };

// Each dot product shares the loop that makes its operand. The loops are too short to gain from
// threads: with OpenMP, two are slower than one.
void conjugate_gradient(int side, int steps, float rate, float limit, const float *start,
                        float *restrict x, float *restrict r, float *restrict p, float *restrict q,
                        const float *scalars) {
  (void)scalars;
  int n = side * side;
  size_t bytes = n * sizeof(float);
  memcpy(x, start, bytes);
  for (int step = 0; step < steps; step++) {
    memcpy(r, x, bytes);
    memcpy(p, x, bytes);
    memset(x, 0, bytes);
    float rr = 0;
    for (int i = 0; i < n; i++) rr += r[i] * r[i];
    for (int k = 0; k < MAX_ITERATIONS; k++) {
      float pq = 0, new_rr = 0;
      for (int y = 1; y < side - 1; y++)
        for (int i = y * side + 1; i < (y + 1) * side - 1; i++) {
          q[i] = (1 + 4 * rate) * p[i] - rate * (p[i - 1] + p[i + 1] + p[i - side] + p[i + side]);
          pq += p[i] * q[i];
        }
      float alpha = rr / pq;
      for (int i = 0; i < n; i++) {
        x[i] += alpha * p[i];
        r[i] -= alpha * q[i];
        new_rr += r[i] * r[i];
      }
      float beta = new_rr / rr;
      for (int i = 0; i < n; i++) p[i] = r[i] + beta * p[i];
      rr = new_rr;
      if ((k + 1) % CHECK_EVERY == 0 && rr < limit) break;
    }
  }
}

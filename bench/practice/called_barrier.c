#include <string.h>

enum { BLOCK = 64 };

void called_barrier(int n, int rounds, const unsigned *in, unsigned *out) {
#pragma omp parallel for
  for (int start = 0; start < n; start += BLOCK) {
    unsigned values[BLOCK], offered[BLOCK];
    memcpy(values, in + start, sizeof values);
    for (int round = 0; round < rounds; round++) {
      for (int i = 0; i < BLOCK; i++) offered[i] = values[i] >> 3 ^ round;
      for (int i = 0; i < BLOCK; i++) values[i] = values[i] * 9 + offered[BLOCK - 1 - i];
    }
    memcpy(out + start, values, sizeof values);
  }
}

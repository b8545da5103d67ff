#include <math.h>

enum { PIECE = 256 };

// The loop over elements is innermost, so that it vectorises.
void fixed_point(int n, int rounds, const double *restrict start, double *restrict x) {
#pragma omp parallel for
  for (int first = 0; first < n; first += PIECE) {
    int end = first + PIECE < n ? first + PIECE : n;
    for (int i = first; i < end; i++) x[i] = start[i];
    for (int round = 0; round < rounds; round++)
      for (int i = first; i < end; i++) x[i] = start[i] + 0.5 * sin(x[i]) + 0.2 * cos(2 * x[i]);
  }
}

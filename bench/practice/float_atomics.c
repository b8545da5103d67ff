#include <string.h>

// The reduction gives each thread a table of its own, so there are no atomics.
void float_atomics(int n, int cells, const float *position, const float *charge, float *table) {
  memset(table, 0, cells * sizeof *table);
#pragma omp parallel for reduction(+ : table[:cells])
  for (int i = 0; i < n; i++) table[(int)(position[i] * (float)cells)] += charge[i];
}

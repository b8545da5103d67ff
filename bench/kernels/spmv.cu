// A sparse matrix in CSR form times a vector, a thread to a row: gathers, and rows of any length.
#include "../benchmark.h"

__global__ void spmv(int rows, const int *row_starts, const int *columns, const float *values,
                     const float *x, float *y) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  float sum = 0;
  for (int j = row_starts[row]; j < row_starts[row + 1]; j++) sum += values[j] * x[columns[j]];
  y[row] = sum;
}

BENCHMARK(spmv) {
  const int rows = b->is_small ? 1 << 12 : scaled(b, 3 << 19, 1, 256);
  b->block = dim3(256);
  b->grid = dim3(rows / 256);
  pass_number(b, ELEMENT_INT, rows);
  // A row has 4 to 28 entries, in any columns.
  int *starts = (int *)pass_random(b, ELEMENT_INT, rows + 1, 4, 29);
  starts[0] = 0;
  for (int row = 0; row < rows; row++) starts[row + 1] += starts[row];
  const int entries = starts[rows];
  pass_random(b, ELEMENT_INT, entries, 0, rows);
  pass_random(b, ELEMENT_FLOAT, entries, -1, 1);
  pass_random(b, ELEMENT_FLOAT, rows, -1, 1);
  pass_zeros(b, ELEMENT_FLOAT, rows);
  b->bytes_read = 8.0 * entries + 8.0 * rows;
  b->bytes_written = 4.0 * rows;
  b->float_operations = 2.0 * entries;
}

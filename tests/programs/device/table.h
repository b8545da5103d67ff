// A table of results, for tests that apply many functions to many operands. In a kernel, each
// ROW(expression) adds a row with one cell for each thread of the block.
#include <cstdio>

const int maxRows = 320, maxColumns = 256, maxName = 56;

struct Table {
  int rows, columns;
  char names[maxRows][maxName];
  bool single[maxRows];
  unsigned long long cells[maxRows][maxColumns];
};
__device__ Table table;

// Floating-point cells hold a double, with one NaN standing for all.
__device__ unsigned long long cell(double x) { return x != x ? ~0ull : __double_as_longlong(x); }
__device__ unsigned long long cell(float x) { return cell((double)x); }
template <class T> __device__ unsigned long long cell(T x) { return (unsigned long long)x; }

__device__ __noinline__ void record(int row, const char *name, unsigned long long bits,
                                    bool single) {
  table.cells[row][threadIdx.x] = bits;
  if (threadIdx.x != 0) return;
  for (int i = 0; name[i] && i < maxName - 1; i++) table.names[row][i] = name[i];
  table.single[row] = single;
  table.rows = row + 1;
  table.columns = blockDim.x;
}
#define ROW(...) record(row++, #__VA_ARGS__, cell(__VA_ARGS__), sizeof(__VA_ARGS__) == 4);

inline const Table &fetchTable() {
  static Table copy;
  cudaError_t error = cudaMemcpyFromSymbol(&copy, table, sizeof copy);
  if (error != cudaSuccess) printf("%s\n", cudaGetErrorName(error));
  return copy;
}

// For exact results: a hash of each row.
inline void printDigests() {
  const Table &t = fetchTable();
  for (int row = 0; row < t.rows; row++) {
    unsigned long long hash = 0;
    for (int i = 0; i < t.columns; i++) {
      hash = (hash + t.cells[row][i]) * 0x9e3779b97f4a7c15ull + 1;
      hash ^= hash >> 29;
    }
    printf("%08x %s\n", (unsigned)(hash >> 32), t.names[row]);
  }
}

// For approximate results: every cell, to fewer digits than its error bound leaves certain.
inline void printValues(int floatDigits) {
  const Table &t = fetchTable();
  for (int row = 0; row < t.rows; row++) {
    printf("%s:", t.names[row]);
    for (int i = 0; i < t.columns; i++) {
      double x;
      memcpy(&x, &t.cells[row][i], sizeof x);
      printf(x != x ? " nan" : " %.*g", t.single[row] ? floatDigits : 10, x);
    }
    printf("\n");
  }
}

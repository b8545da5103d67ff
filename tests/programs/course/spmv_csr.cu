// Sparse matrix times vector in CSR form, with a thread per row and with a warp per row.
#include <cstdio>
#include <vector>

struct Csr {
  int rows;
  const int *start, *column;
  const double *value;
};

__global__ void thread_per_row(Csr m, const double *__restrict__ x, double *__restrict__ y) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= m.rows) return;
  double sum = 0;
  for (int k = m.start[row]; k < m.start[row + 1]; k++) sum += m.value[k] * x[m.column[k]];
  y[row] = sum;
}

__global__ void warp_per_row(Csr m, const double *__restrict__ x, double *__restrict__ y) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  if (row >= m.rows) return;
  double sum = 0;
  for (int k = m.start[row] + lane; k < m.start[row + 1]; k += 32)
    sum += m.value[k] * x[m.column[k]];
  for (int offset = 16; offset > 0; offset /= 2) sum += __shfl_down_sync(~0u, sum, offset);
  if (lane == 0) y[row] = sum;
}

template <class T> T *upload(const std::vector<T> &host) {
  T *device;
  cudaMalloc(&device, host.size() * sizeof(T));
  cudaMemcpy(device, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice);
  return device;
}

static void print(const char *name, const double *device, int n) {
  std::vector<double> y(n);
  cudaMemcpy(y.data(), device, n * sizeof(double), cudaMemcpyDeviceToHost);
  double weighted = 0;
  for (int i = 0; i < n; i++) weighted += y[i] * (i + 1);
  printf("%s: %.3f %.3f %.3f ... %.3f weighted sum %.3f\n", name, y[0], y[1], y[2], y[n - 1],
         weighted);
}

int main() {
  const int n = 501;
  std::vector<int> start{0}, column;
  std::vector<double> value, x(n);
  for (int row = 0; row < n; row++) {
    for (int k = 0; k < row * 11 % 80; k++) {
      column.push_back((row + 5 * k) % n);
      value.push_back((row + k) % 9 * 0.25 - 0.75);
    }
    start.push_back(column.size());
    x[row] = row % 13 * 0.5;
  }
  Csr m{n, upload(start), upload(column), upload(value)};
  double *d_x = upload(x), *first = upload(x), *second = upload(x);
  thread_per_row<<<(n + 127) / 128, 128>>>(m, d_x, first);
  warp_per_row<<<(n + 3) / 4, 128>>>(m, d_x, second);
  print("thread per row", first, n);
  print("warp per row", second, n);
  return 0;
}

// The sphere function (sum of squares) of each row of a column-major 10x4 matrix holding 1..40,
// with exactly enough, too few and too many threads.
#include <cstdio>

__global__ void sphere(const double *points, int rows, int columns, double *value) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  for (int column = 0; column < columns; column++) {
    double x = points[column * rows + row];
    value[row] += x * x;
  }
}

int main() {
  const int rows = 10, columns = 4;
  double points[rows * columns], value[rows];
  for (int r = 0; r < rows; r++)
    for (int c = 0; c < columns; c++) points[c * rows + r] = r * columns + c + 1;

  double *d_points, *d_value;
  cudaMalloc(&d_points, sizeof points);
  cudaMalloc(&d_value, sizeof value);
  cudaMemcpy(d_points, points, sizeof points, cudaMemcpyHostToDevice);

  const int thread_counts[] = {10, 5, 20};
  for (int threads : thread_counts) {
    cudaMemset(d_value, 0, sizeof value);
    sphere<<<1, threads>>>(d_points, rows, columns, d_value);
    cudaMemcpy(value, d_value, sizeof value, cudaMemcpyDeviceToHost);
    printf("%2d threads:", threads);
    for (double v : value) printf(" %g", v);
    printf("\n");
  }
  cudaFree(d_points);
  cudaFree(d_value);
  return 0;
}

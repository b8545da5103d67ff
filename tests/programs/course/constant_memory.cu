// A polynomial whose degree and coefficients live in constant memory and change between launches.
#include <cstdio>

__constant__ int degree;
__constant__ double coefficient[16];
__constant__ double sample[8] = {-2, -1, -0.5, 0, 0.5, 1, 2, 3};

__global__ void horner(double *y) {
  double x = sample[threadIdx.x], sum = 0;
  for (int k = degree; k >= 0; k--) sum = sum * x + coefficient[k];
  y[threadIdx.x] = sum;
}

static void evaluate(const char *name, const double *coefficients, int count) {
  int top = count - 1;
  cudaMemcpyToSymbol(degree, &top, sizeof top);
  cudaMemcpyToSymbol(coefficient, coefficients, count * sizeof(double));
  double y[8], *d_y;
  cudaMalloc(&d_y, sizeof y);
  horner<<<1, 8>>>(d_y);
  cudaMemcpy(y, d_y, sizeof y, cudaMemcpyDeviceToHost);
  cudaFree(d_y);
  printf("%s:", name);
  for (double v : y) printf(" %.12g", v);
  printf("\n");
}

int main() {
  const double ramp[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
  const double chebyshev[] = {1, 0, -8, 0, 8};
  const double line[] = {0.25, 3};
  evaluate("ramp", ramp, 10);
  evaluate("chebyshev", chebyshev, 5);
  evaluate("line", line, 2);
  return 0;
}

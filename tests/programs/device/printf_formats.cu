// Device printf: conversions, flags, widths, length modifiers, argument packing and return value.
#include <cmath>
#include <cstdio>

struct Values {
  int i;
  long long wide;
  short s;
  char c;
  float f, infinity;
  double d;
};

__global__ void print(const Values *v) {
  printf("int [%d] [%i] [%u] [%x] [%X] [%o]\n", v->i, v->i, v->i, v->i, v->i, v->i);
  printf("flags [%6d] [%-6d] [%06d] [%+d] [% d] [%.4d] [%#x] [%#o]\n", v->i, v->i, v->i, -v->i,
         -v->i, v->i, -v->i, -v->i);
  printf("wide [%lld] [%llu] [%llx] [%ld] [%lu]\n", v->wide, v->wide, v->wide, (long)v->wide,
         (unsigned long)-v->wide);
  printf("short [%hd] [%hu] char [%c] [%3c] [%d]\n", v->s, v->s, v->c, v->c, v->c);
  printf("float [%f] [%.2f] [%10.3f] [%-8.0f] [%e] [%g] [%a]\n", v->f, v->f, v->f, v->f, v->f, v->f,
         v->f);
  printf("double [%.17g] [%E] [%G] [%#.3g] [%lf] [%f]\n", v->d, v->d, v->d, v->d, v->d,
         v->infinity);
  printf("string [%s] [%8s] [%-8s] [%.3s] 100%%\n", "plain", "right", "left", "truncated");
  printf("packing %c %f %d %lld %d %s %g\n", v->c, v->d, v->i, v->wide, v->s, "end", v->f);
  int none = printf("no arguments\n");
  int three = printf("%d %s %f\n", v->i, "two", v->f);
  printf("returned %d and %d\n", none, three);
}

int main() {
  Values h = {-42, -1234567890123456789ll, -2, 'q', 3.14159274f, INFINITY, 1.25e-5}, *d;
  cudaMalloc(&d, sizeof h);
  cudaMemcpy(d, &h, sizeof h, cudaMemcpyHostToDevice);
  printf("before the launch\n");
  print<<<1, 1>>>(d);
  cudaDeviceSynchronize();
  printf("after the launch\n");
  return cudaGetLastError() != cudaSuccess;
}

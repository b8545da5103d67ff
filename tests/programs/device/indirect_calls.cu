// Lanes of one warp call different targets through a table of function pointers, a pointer that
// travelled through the host, and virtual functions.
#include <cstdio>

typedef int (*Operation)(int, int);
__device__ int add(int a, int b) { return a + b; }
__device__ int multiply(int a, int b) { return a * b; }
__device__ int gcd(int a, int b) {
  while (b) {
    int rest = a % b;
    a = b, b = rest;
  }
  return a;
}
__device__ Operation table[3] = {add, multiply, gcd};

struct Shape {
  int size;
  __device__ Shape(int s) : size(s) {}
  __device__ virtual int area() const = 0;
  __device__ virtual int corners() const { return 4; }
};
struct Square : Shape {
  using Shape::Shape;
  __device__ int area() const override { return size * size; }
};
struct Triangle : Shape {
  int height;
  __device__ Triangle(int s, int h) : Shape(s), height(h) {}
  __device__ int area() const override { return size * height / 2; }
  __device__ int corners() const override { return 3; }
};

__device__ __noinline__ int describe(const Shape *s) { return s->area() * 10 + s->corners(); }

__global__ void call(const int *in, Operation chosen, int3 *out) {
  int t = threadIdx.x, v = in[t];
  Square square(v);
  Triangle triangle(v, t);
  const Shape *shapes[] = {&square, &triangle};
  out[t] = make_int3(table[v % 3](v, 60), chosen(v, 84), describe(shapes[v / 4 % 2]));
}

int main() {
  int values[16], *in;
  int3 h[16], *out;
  Operation chosen;
  for (int i = 0; i < 16; i++) values[i] = 5 + i * 7;
  cudaMalloc(&in, sizeof values);
  cudaMalloc(&out, sizeof h);
  cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
  cudaMemcpyFromSymbol(&chosen, table, sizeof chosen, 2 * sizeof chosen);
  call<<<1, 16>>>(in, chosen, out);
  cudaMemcpy(h, out, sizeof h, cudaMemcpyDeviceToHost);
  for (int i = 0; i < 16; i++)
    printf("%3d: table %d chosen %d virtual %d\n", values[i], h[i].x, h[i].y, h[i].z);
  return cudaGetLastError() != cudaSuccess;
}

// A kernel template over type and operation that works in extern __shared__ memory, launched with
// device lambdas that capture host values.
// flags: --extended-lambda
#include <cstdio>

template <class T, class Map, class Combine>
__global__ void mapReduce(const int *in, T *out, Map map, Combine combine) {
  extern __shared__ __align__(8) unsigned char storage[];
  __shared__ int steps;
  T *s = reinterpret_cast<T *>(storage);
  int t = threadIdx.x;
  auto fold = [&](int distance) {
    if (t < distance) s[t] = combine(s[t], s[t + distance]);
    if (t == 0) steps++;
    __syncthreads();
  };
  if (t == 0) steps = 0;
  s[t] = map(in[t]);
  __syncthreads();
  for (int d = blockDim.x / 2; d > 0; d /= 2) fold(d);
  if (t == 0) out[0] = s[0], out[1] = steps;
}

template <class T, class Map, class Combine>
void run(const char *name, const int *in, int threads, Map map, Combine combine) {
  T h[2], *out;
  cudaMalloc(&out, sizeof h);
  mapReduce<<<1, threads, threads * sizeof(T)>>>(in, out, map, combine);
  cudaMemcpy(h, out, sizeof h, cudaMemcpyDeviceToHost);
  cudaFree(out);
  printf("%s: %.15g in %d steps\n", name, (double)h[0], (int)h[1]);
}

int main() {
  int h[1024], *in;
  for (int i = 0; i < 1024; i++) h[i] = i * 31 % 997 - 400;
  cudaMalloc(&in, sizeof h);
  cudaMemcpy(in, h, sizeof h, cudaMemcpyHostToDevice);
  double scale = 0.125;
  short offsets[3] = {5, -700, 90};
  run<double>(
      "scaled sum", in, 1024, [=] __device__(int v) { return v * scale; },
      [] __device__(double a, double b) { return a + b; });
  run<short>(
      "shifted minimum", in, 128, [=] __device__(int v) { return v + offsets[abs(v) % 3]; },
      [] __device__(short a, short b) { return a < b ? a : b; });
  run<unsigned char>(
      "checksum", in, 64, [=] __device__(int v) { return v + in[1023]; },
      [] __device__(int a, int b) { return a * 3 + b; });
  return cudaGetLastError() != cudaSuccess;
}

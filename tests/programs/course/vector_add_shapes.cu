// Vector addition in four launch shapes: one thread, one block, one thread per block,
// and many blocks of many threads.
#include <cstdio>

const int N = 5000;

__global__ void add_serial(const float *a, const float *b, float *c) {
  for (int i = 0; i < N; i++) c[i] = a[i] + b[i];
}

__global__ void add_one_block(const float *a, const float *b, float *c) {
  for (int i = threadIdx.x; i < N; i += blockDim.x) c[i] = a[i] + b[i];
}

__global__ void add_per_block(const float *a, const float *b, float *c) {
  c[blockIdx.x] = a[blockIdx.x] + b[blockIdx.x];
}

__global__ void add_per_thread(const float *a, const float *b, float *c) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < N) c[i] = a[i] + b[i];
}

static void print_and_clear(const char *shape, float *d_c) {
  static float c[N];
  cudaMemcpy(c, d_c, sizeof c, cudaMemcpyDeviceToHost);
  cudaMemset(d_c, 0, sizeof c);
  double weighted = 0;
  for (int i = 0; i < N; i++) weighted += (double)c[i] * (i % 97 + 1);
  printf("%-12s c[0]=%.2f c[1234]=%.2f c[last]=%.2f weighted sum=%.2f\n", shape, c[0], c[1234],
         c[N - 1], weighted);
}

int main() {
  static float a[N], b[N];
  for (int i = 0; i < N; i++) {
    a[i] = i * 0.5f;
    b[i] = (i * 7 % 101) - 50.25f;
  }
  float *d_a, *d_b, *d_c;
  cudaMalloc((void **)&d_a, sizeof a);
  cudaMalloc((void **)&d_b, sizeof a);
  cudaMalloc((void **)&d_c, sizeof a);
  cudaMemcpy(d_a, a, sizeof a, cudaMemcpyHostToDevice);
  cudaMemcpy(d_b, b, sizeof b, cudaMemcpyHostToDevice);

  add_serial<<<1, 1>>>(d_a, d_b, d_c);
  print_and_clear("<<<1,1>>>", d_c);
  add_one_block<<<1, 512>>>(d_a, d_b, d_c);
  print_and_clear("<<<1,512>>>", d_c);
  add_per_block<<<N, 1>>>(d_a, d_b, d_c);
  print_and_clear("<<<N,1>>>", d_c);
  add_per_thread<<<(N + 255) / 256, 256>>>(d_a, d_b, d_c);
  print_and_clear("<<<20,256>>>", d_c);

  cudaFree(d_a);
  cudaFree(d_b);
  cudaFree(d_c);
  return 0;
}

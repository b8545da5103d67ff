// Runs that strain the recorder; the argument picks one.
#include <csignal>
#include <cstdlib>
#include <cstring>

__global__ void fill(int *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= n && i != n / 2) out[i] = i;
}

__global__ void churn(float *out, int rounds) {
  float x = threadIdx.x;
  for (int i = 0; i < rounds; i++) {
    x = x * 0.999F + 0.37F;
  }
  out[threadIdx.x] = x;
}

__global__ void wild(int *out, int *nowhere) {
  out[threadIdx.x] = 1;
  if (threadIdx.x == 5) *nowhere = 2;
}

__global__ void forever(volatile int *flags) {
  flags[0] = 1;
  while (!flags[1]) {
  }
}

__global__ void reverse(int *out) {
  __shared__ int staged[64];
  staged[threadIdx.x] = 1;
  out[threadIdx.x] = staged[63 - threadIdx.x];
}

template <typename T> static T *allocate(size_t count) {
  T *values;
  cudaMallocManaged(&values, count * sizeof(T));
  return values;
}

int main(int argc, char **argv) {
  auto is = [&](const char *name) { return argc > 1 && strcmp(argv[1], name) == 0; };
  if (is("silent")) return 0;
  int *ints = allocate<int>(32);
  if (is("wide")) fill<<<2000, 128>>>(allocate<int>(255990), 255990);
  if (is("huge")) fill<<<65536, 256>>>(allocate<int>(1 << 24), (1 << 24) - 1);
  if (is("long")) churn<<<1, 64>>>(allocate<float>(64), 20000);
  for (int i = 0; is("many") && i < 500; i++) churn<<<2, 64>>>(allocate<float>(64), 100);
  if (is("many") || is("crash")) fill<<<1, 32>>>(ints, 31);
  if (is("refused")) fill<<<1, 2048>>>(ints, 31);
  if (is("race")) reverse<<<1, 64>>>(allocate<int>(64));
  if (is("fault")) wild<<<2, 8>>>(ints, nullptr);
  if (is("interrupt")) {
    forever<<<1, 1>>>(ints);
    while (!*(volatile int *)ints) {
    }
    raise(SIGTERM);
  }
  cudaDeviceSynchronize();
  if (is("crash")) abort();
  return is("status") ? 7 : 0;
}

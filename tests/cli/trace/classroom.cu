// The kernels of a first week, with the two classic mistakes. checks.js relies on the line numbers.
#include <cstdio>

__global__ void add(const float *a, const float *b, float *c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    c[i] = a[i] + b[i];
  }
}

__global__ void twice(const float *in, float *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = 2 * in[i];
}

__global__ void transpose(const int *in, int *out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) out[x * height + y] = in[y * width + x];
}

__global__ void collatz(int *values) {
  int v = values[threadIdx.x];
  if (v % 2 == 0) {
    v = v / 2;
  } else {
    v = 3 * v + 1;
  }
  values[threadIdx.x] = v;
}

#define SIDE 32
__global__ void banks(int *out) {
  __shared__ int tile[SIDE][SIDE];
  int lane = threadIdx.x % SIDE, warp = threadIdx.x / SIDE;
  tile[lane][warp] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x * 8] = tile[lane][1 - warp];
}

struct Volume {
  int *cells;
  int side;
};

__device__ int square(int x) { return x * x; }

__global__ void cube(Volume volume) {
  int z = blockIdx.z * blockDim.z + threadIdx.z;
  int at = (z * volume.side + threadIdx.y) * volume.side + threadIdx.x;
  int sum = 0;
  for (int k = 0; k < 3; k++) sum += square(k + z);
  volume.cells[at] = sum;
}

struct Pair {
  int first;
  float second;
};

__device__ int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }
__device__ void bump(int &x) { x++; }

__global__ void calls(Pair *pairs) {
  int r = factorial(threadIdx.x + 2);
  bump(r);
  pairs[threadIdx.x] = Pair{r, 0.5F};
}

__global__ void constants(int *out) {
  if (threadIdx.x == 0) {
    int five = 5;
    out[0] = five;
  } else {
    out[1] = 6;
  }
  __syncthreads();
  out[threadIdx.x] = 7;
}

template <typename T> static T *counting(int count, T step) {
  T *values;
  cudaMallocManaged(&values, count * sizeof(T));
  for (int i = 0; i < count; i++) values[i] = step * i;
  return values;
}

int main() {
  float *a = counting(10, 1.5F), *b = counting(10, 10.F);
  add<<<3, 4>>>(a, b, counting(10, 0.F), 10);
  add<<<2, 4>>>(a, b, counting(10, 0.F), 10);
  twice<<<3, 4>>>(a, counting(10, 0.F));
  transpose<<<dim3(2, 2), dim3(4, 3)>>>(counting(35, 1), counting(35, 0), 7, 5);
  collatz<<<1, 8>>>(counting(8, 1));
  banks<<<1, 64>>>(counting(512, 0));
  cube<<<dim3(1, 1, 2), dim3(4, 4, 2)>>>(Volume{counting(64, 0), 4});
  calls<<<1, 2>>>((Pair *)counting(4, 0));
  constants<<<1, 2>>>(counting(2, 0));
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}

// Kernels for the tests of `cuemu launch`.
__constant__ float weights[3];
__device__ int calls;

// The table is stored column by column.
__global__ void row_norms(double *norms, const double *table, int rows, int columns) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  for (int column = 0; column < columns; column++) {
    double value = table[column * rows + row];
    norms[row] += value * value;
  }
}

namespace filters {
__global__ void weigh(float *values, float offset) {
  values[threadIdx.x] = values[threadIdx.x] * weights[threadIdx.x] + offset;
  atomicAdd(&calls, 1);
}
} // namespace filters

template <class T> __global__ void keep(T *) {}
template __global__ void keep(double *);
template __global__ void keep(int *);
template __global__ void keep(void *);

struct Span {
  int first, step;
};
__global__ void count(int *out, Span span) {
  out[threadIdx.x] = span.first + threadIdx.x * span.step;
}

extern "C" __global__ void reverse(int *values) {
  extern __shared__ int staged[];
  int *own = values + blockIdx.y * blockDim.x;
  staged[threadIdx.x] = own[threadIdx.x];
  __syncthreads();
  own[threadIdx.x] = staged[blockDim.x - 1 - threadIdx.x];
}

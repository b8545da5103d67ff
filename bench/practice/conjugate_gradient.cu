// Implicit steps of the heat equation on a small grid, each solved by conjugate gradients:
// thousands of tiny launches. The scalars stay on the device, and the host looks at the residual
// now and then.
#include "../practice.h"

namespace conjugate_gradient {

constexpr int BLOCK = 256, MAX_ITERATIONS = 200, CHECK_EVERY = 10;

// The grid has a rim of zeros, which no kernel changes.
__global__ void apply(const float *in, float *out, int side, float rate) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 1 || x >= side - 1 || y < 1 || y >= side - 1) return;
  int i = y * side + x;
  out[i] = (1 + 4 * rate) * in[i] - rate * (in[i - 1] + in[i + 1] + in[i - side] + in[i + side]);
}

__global__ void dot(const float *a, const float *b, float *result, int n) {
  __shared__ float partial[BLOCK];
  float sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    sum += a[i] * b[i];
  partial[threadIdx.x] = sum;
  __syncthreads();
  for (int stride = blockDim.x / 2; stride > 0; stride >>= 1) {
    if (threadIdx.x < stride) partial[threadIdx.x] += partial[threadIdx.x + stride];
    __syncthreads();
  }
  if (threadIdx.x == 0) atomicAdd(result, partial[0]);
}

__global__ void advance(float *x, float *r, const float *p, const float *q, const float *rr,
                        const float *pq, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float alpha = *rr / *pq;
  x[i] += alpha * p[i];
  r[i] -= alpha * q[i];
}

__global__ void turn(float *p, const float *r, const float *new_rr, const float *old_rr, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) p[i] = r[i] + *new_rr / *old_rr * p[i];
}

void run(int side, int steps, float rate, float limit, const float *start, float *x, float *r,
         float *p, float *q, float *scalars) {
  int n = side * side, blocks = blocks_for(n, BLOCK), dot_blocks = blocks_for(n, 4 * BLOCK);
  size_t bytes = n * sizeof(float);
  dim3 tiles(blocks_for(side, 16), blocks_for(side, 16));
  float *pq = scalars, *rr = scalars + MAX_ITERATIONS;
  cudaMemcpy(x, start, bytes, cudaMemcpyDeviceToDevice);
  for (int step = 0; step < steps; step++) {
    cudaMemcpy(r, x, bytes, cudaMemcpyDeviceToDevice);
    cudaMemcpy(p, x, bytes, cudaMemcpyDeviceToDevice);
    cudaMemset(x, 0, bytes);
    cudaMemset(scalars, 0, (2 * MAX_ITERATIONS + 1) * sizeof(float));
    dot<<<dot_blocks, BLOCK>>>(r, r, rr, n);
    for (int k = 0; k < MAX_ITERATIONS; k++) {
      apply<<<tiles, dim3(16, 16)>>>(p, q, side, rate);
      dot<<<dot_blocks, BLOCK>>>(p, q, pq + k, n);
      advance<<<blocks, BLOCK>>>(x, r, p, q, rr + k, pq + k, n);
      dot<<<dot_blocks, BLOCK>>>(r, r, rr + k + 1, n);
      turn<<<blocks, BLOCK>>>(p, r, rr + k + 1, rr + k, n);
      if ((k + 1) % CHECK_EVERY) continue;
      float residual;
      cudaMemcpy(&residual, rr + k + 1, sizeof residual, cudaMemcpyDeviceToHost);
      if (residual < limit) break;
    }
  }
}

PRACTICE(conjugate_gradient) {
  const int side = 64, n = side * side;
  pass_number(b, ELEMENT_INT, side);
  pass_number(b, ELEMENT_INT, b->is_small ? 1 : 16);
  pass_number(b, ELEMENT_FLOAT, 8);
  pass_number(b, ELEMENT_FLOAT, 1e-8);
  float *start = (float *)pass_random(b, ELEMENT_FLOAT, n, 0, 1);
  for (int i = 0; i < side; i++)
    start[i] = start[n - 1 - i] = start[i * side] = start[i * side + side - 1] = 0;
  pass_zeros(b, ELEMENT_FLOAT, n);
  for (int i = 0; i < 3; i++) pass_scratch(b, ELEMENT_FLOAT, n);
  pass_scratch(b, ELEMENT_FLOAT, 2 * MAX_ITERATIONS + 1);
}

} // namespace conjugate_gradient

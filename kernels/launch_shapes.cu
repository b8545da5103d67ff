// Lesson 4: one vector add in four launch shapes. All are right, and two use the whole GPU.
//
// A GPU is some tens of multiprocessors. Each block runs on one of them, in warps of 32 threads.
#include "check.h"

const int N = 65536;

// The CPU's loop, unchanged. One lane of one warp works, on one multiprocessor.
__global__ void one_thread(const float *a, const float *b, float *sum) {
  for (int i = 0; i < N; i++) sum[i] = a[i] + b[i];
}

// The threads share out the loop. The warps are full, but one block is still one multiprocessor.
__global__ void one_block(const float *a, const float *b, float *sum) {
  for (int i = threadIdx.x; i < N; i += blockDim.x) sum[i] = a[i] + b[i];
}

// No loop: the grid has a thread for each element, and its blocks spread over the GPU.
__global__ void thread_per_element(const float *a, const float *b, float *sum) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < N) sum[i] = a[i] + b[i];
}

// Each thread steps by the size of the whole grid. That is right for any N and any launch.
__global__ void grid_stride(const float *a, const float *b, float *sum) {
  int stride = gridDim.x * blockDim.x;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < N; i += stride) sum[i] = a[i] + b[i];
}

int main() {
  static float a[N], b[N], sum[N];
  for (int i = 0; i < N; i++) {
    a[i] = i;
    b[i] = 1 + i % 10;
  }
  float *device_a, *device_b, *device_sum;
  CHECK(cudaMalloc(&device_a, sizeof a));
  CHECK(cudaMalloc(&device_b, sizeof b));
  CHECK(cudaMalloc(&device_sum, sizeof sum));
  CHECK(cudaMemcpy(device_a, a, sizeof a, cudaMemcpyHostToDevice));
  CHECK(cudaMemcpy(device_b, b, sizeof b, cudaMemcpyHostToDevice));

  const struct {
    const char *name;
    void (*kernel)(const float *, const float *, float *);
    int blocks, threads;
  } shapes[] = {{"one_thread", one_thread, 1, 1},
                {"one_block", one_block, 1, 256},
                {"thread_per_element", thread_per_element, N / 256, 256},
                {"grid_stride", grid_stride, 128, 256}};

  int failures = 0;
  for (auto shape : shapes) {
    // Or the last shape's answers would hide this one's mistakes.
    CHECK(cudaMemset(device_sum, 0, sizeof sum));
    shape.kernel<<<shape.blocks, shape.threads>>>(device_a, device_b, device_sum);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(sum, device_sum, sizeof sum, cudaMemcpyDeviceToHost));

    int wrong = 0;
    for (int i = 0; i < N; i++) wrong += sum[i] != a[i] + b[i];
    printf("%-18s <<<%3d, %3d>>>  elements per thread: %5d, wrong: %d\n", shape.name, shape.blocks,
           shape.threads, N / (shape.blocks * shape.threads), wrong);
    failures += wrong;
  }
  CHECK(cudaFree(device_a));
  CHECK(cudaFree(device_b));
  CHECK(cudaFree(device_sum));
  return failures != 0;
}

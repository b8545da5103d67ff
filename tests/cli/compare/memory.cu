// Managed memory that no copy ever brings back, and a buffer that is only half written.
#include <cstdio>

struct Job {
  float *results;
};

__global__ void step(Job job, float change) { job.results[threadIdx.x] += change; }
__global__ void write_half(int *values) { values[threadIdx.x] = 7; }

int main() {
  Job job;
  cudaMallocManaged(&job.results, 4 * sizeof(float)); // ALLOCATED
  for (int i = 0; i < 4; i++) job.results[i] = 0;
  for (int i = 1; i <= 3; i++) {
    step<<<1, 4>>>(job, i == 2 && getenv("EARLY") ? 2 : 1);
    cudaDeviceSynchronize(); // WAIT
  }
  step<<<1, 4>>>(job, getenv("LATE") ? 2 : 1);
  cudaStreamSynchronize(nullptr); // STREAM
  cudaFree(job.results);

  int values[8], *device_values;
  cudaMalloc(&device_values, sizeof values);
  write_half<<<1, 4>>>(device_values);
  cudaMemcpy(values, device_values, sizeof values, cudaMemcpyDeviceToHost);
  return cudaGetLastError();
}

// The race of check.md.
__global__ void reverse(int *data) {
  __shared__ int staged[64];
  int t = threadIdx.x;
  staged[t] = data[t];
  data[t] = staged[63 - t];
}

int main() {
  int *data;
  cudaMalloc(&data, 64 * sizeof(int));
  cudaMemset(data, 0, 64 * sizeof(int));
  reverse<<<1, 64>>>(data);
  return cudaFree(data);
}

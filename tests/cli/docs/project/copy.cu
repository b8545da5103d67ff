// The refused call of runtime.md.
int main() {
  int values[1024] = {}, *device_values;
  cudaMalloc(&device_values, 4 * sizeof(int));
  return cudaMemcpy(device_values, values, sizeof values, cudaMemcpyHostToDevice) != cudaSuccess;
}

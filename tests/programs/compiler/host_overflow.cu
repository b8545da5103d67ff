// A host loop that checks a kernel's overflowing products sees them wrap too.
// flags: -O3
#include <cstdio>

__global__ void square(unsigned *values) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  values[i] = i * i;
}

int main() {
  const int count = 1 << 17;
  static int values[count];
  unsigned *on_device;
  cudaMalloc(&on_device, sizeof values);
  square<<<count / 256, 256>>>(on_device);
  cudaMemcpy(values, on_device, sizeof values, cudaMemcpyDeviceToHost);
  int agreed = 0;
  while (agreed < count && values[agreed] == agreed * agreed) agreed++;
  printf("%d agree\n", agreed);
  return 0;
}

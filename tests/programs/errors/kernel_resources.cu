// A launch with too many locals is refused. One with too many registers gets a warning.
// only: emu (a GPU refuses the second too)
#include <cstdio>

template <int Bytes> __device__ __noinline__ int use_locals(int index) {
  volatile char bytes[Bytes];
  bytes[index] = 1;
  return bytes[index];
}

template <int Bytes> __global__ void locals(float *out, int index) {
  volatile char bytes[Bytes];
  bytes[index] = (char)use_locals<Bytes>(index);
  *out = bytes[index];
}

__global__ void registers(float *data, int rounds) {
  constexpr int count = 96;
  float held[count], sum = 0;
#pragma unroll
  for (int i = 0; i < count; i++) held[i] = data[i];
#pragma unroll 1
  for (int round = 0; round < rounds; round++)
#pragma unroll
    for (int i = 0; i < count; i++) held[i] = held[i] * held[(i + 1) % count] + 1;
#pragma unroll
  for (int i = 0; i < count; i++) sum += held[i];
  data[count + threadIdx.x] = sum;
}

int main() {
  float *data;
  cudaMalloc(&data, 8192);
  cudaMemset(data, 0, 8192);
  locals<200 << 10><<<1, 1>>>(data, 0);
  printf("%s\n", cudaGetErrorName(cudaGetLastError()));
  locals<400 << 10><<<1, 1>>>(data, 0);
  printf("%s\n", cudaGetErrorName(cudaGetLastError()));
  // There is one warning for a kernel, so this must not get it.
  registers<<<1, 512>>>(data, 2);
  registers<<<1, 1024>>>(data, 2);
  printf("%s\n", cudaGetErrorName(cudaFree(data)));
}

// Neighbouring bytes and shorts move as vectors, and keep their signs and lose their high bits.
#include <cstdio>

const int n = 250;

template <class T> __host__ __device__ T changed(T x) { return (T)(x * 37 + (x >> 3) + 0x1234); }

template <class T> __global__ void change(const T *in, T *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = changed(in[i + 1]);
}

template <class T> int countWrong() {
  T in[n + 1], out[n], *device;
  for (int i = 0; i <= n; i++) in[i] = (T)(i * 263);
  cudaMalloc(&device, sizeof in + sizeof out);
  cudaMemcpy(device, in, sizeof in, cudaMemcpyHostToDevice);
  change<<<4, 64>>>(device, device + n + 1);
  cudaMemcpy(out, device + n + 1, sizeof out, cudaMemcpyDeviceToHost);
  cudaFree(device);
  int wrong = 0;
  for (int i = 0; i < n; i++) wrong += out[i] != changed(in[i + 1]);
  return wrong;
}

int main() {
  printf("wrong: %d %d %d %d\n", countWrong<unsigned char>(), countWrong<signed char>(),
         countWrong<unsigned short>(), countWrong<short>());
}

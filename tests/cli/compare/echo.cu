// Sends each number of its input to the device and back.
#include <iostream>

int main() {
  int number, *device;
  cudaMalloc(&device, sizeof number);
  while (std::cin >> number) {
    cudaMemcpy(device, &number, sizeof number, cudaMemcpyHostToDevice);
    cudaMemcpy(&number, device, sizeof number, cudaMemcpyDeviceToHost);
  }
  return cudaGetLastError();
}

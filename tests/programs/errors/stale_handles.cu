// only: emu (a GPU may crash)
// Handles that are destroyed, of another kind, or from before a reset are refused.
#include <cstdio>

int main() {
  cudaStream_t stream;
  cudaEvent_t event;
  auto show = [](cudaError_t error) { printf("%s\n", cudaGetErrorName(error)); };
  cudaStreamCreate(&stream);
  cudaEventCreate(&event);
  cudaStreamDestroy(stream);
  show(cudaStreamSynchronize(stream));
  show(cudaStreamQuery((cudaStream_t)event));
  cudaDeviceReset();
  show(cudaEventRecord(event));
}

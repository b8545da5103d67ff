// Which copies make the host wait, and when each reads and writes host memory.
#include "show.h"

int main() {
  int *device, *pinned, pageable = 1;
  cudaMalloc(&device, 4 * sizeof(int));
  cudaMallocHost(&pinned, 2 * sizeof(int));
  pinned[0] = 10;
  pinned[1] = -1;
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaMemset(device, 0, 4 * sizeof(int));
  cudaMemcpy(device + 2, device, sizeof(int), cudaMemcpyDeviceToDevice);
  cudaDeviceSynchronize();

  Gate gate(stream);
  cudaMemcpyAsync(device, &pageable, sizeof(int), cudaMemcpyHostToDevice, stream);
  cudaMemcpyAsync(device + 1, pinned, sizeof(int), cudaMemcpyHostToDevice, stream);
  cudaMemcpyAsync(pinned + 1, device, sizeof(int), cudaMemcpyDeviceToHost, stream);
  cudaMemcpy(device + 2, device + 1, sizeof(int), cudaMemcpyDeviceToDevice);
  cudaMemset(device + 3, 1, 1);
  SHOW(cudaStreamQuery(stream));
  printf("the download has not happened: %d\n", pinned[1]);
  pageable = 2;
  pinned[0] = 20;
  gate.open();

  int all[4] = {};
  cudaMemcpyAsync(all, device, sizeof all, cudaMemcpyDeviceToHost, stream);
  printf("pageable source read at the call: %d\n", all[0]);
  printf("pinned source read in its turn: %d\n", all[1]);
  printf("the legacy stream's work came between: %d %d, download %d\n", all[2], all[3], pinned[1]);
  return 0;
}

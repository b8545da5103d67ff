// What launches share: a forecast of their time, their memory, and tables of thread indices.
// only: emu (a wait can hang a GPU)
#include <cstdio>

__global__ void meet(int *arrived, bool waits) {
  if (threadIdx.x) return;
  atomicAdd(arrived, 1);
  while (waits && *(volatile int *)arrived < gridDim.x) {
  }
}

__global__ void sum_indices(int *sum) {
  atomicAdd(sum, threadIdx.x + 100 * threadIdx.y + 10000 * threadIdx.z);
}

int main() {
  int *device, *pinned, wrong = 0;
  cudaMalloc(&device, sizeof *device);
  cudaMallocHost(&pinned, sizeof *pinned);

  // A kernel that has always been quick turns out to need all its blocks at once.
  for (int launch = 1; launch <= 200; launch++) {
    cudaMemsetAsync(device, 0, sizeof *device);
    meet<<<8, 32>>>(device, launch % 100 == 0);
    *pinned = 0;
    cudaMemcpyAsync(pinned, device, sizeof *device, cudaMemcpyDeviceToHost);
    cudaStreamSynchronize(0);
    wrong += *pinned != 8;
  }
  printf("meetings: %d wrong\n", wrong);

  wrong = 0;
  for (int shape = 0; shape < 2 * 90; shape++) {
    int x = 1 + shape % 9, y = 1 + shape / 9 % 5, z = 1 + shape / 45 % 2, sum = 0;
    cudaMemcpy(device, &sum, sizeof sum, cudaMemcpyHostToDevice);
    sum_indices<<<1, dim3(x, y, z)>>>(device);
    cudaMemcpy(&sum, device, sizeof sum, cudaMemcpyDeviceToHost);
    wrong += sum != x * y * z * (x - 1 + 100 * (y - 1) + 10000 * (z - 1)) / 2;
  }
  printf("shapes: %d wrong\n", wrong);
}

// Which error each doubtful argument gets, and which doubtful ones are let pass.
#include "show.h"

__global__ void nothing() {}
__device__ int variable[4];

int main() {
  char *a, *b, *pinned, host[64] = "";
  void *p;
  size_t size;
  unsigned flags;
  cudaMalloc(&a, 1024);
  cudaMalloc(&b, 1024);
  cudaMallocHost(&pinned, 1024);

  printf("-- directions\n");
  SHOW(cudaMemcpy(a, b, 16, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(a, b, 16, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(a, host, 16, cudaMemcpyHostToHost));
  SHOW(cudaMemcpy(host, a, 16, cudaMemcpyHostToHost));
  SHOW(cudaMemcpy(pinned, a, 16, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(a, pinned, 16, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(pinned, a, 16, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(host, host + 32, 16, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(a, host, 0, (cudaMemcpyKind)7));
  SHOW(cudaMemcpyToSymbol(variable, host, 0, 64));

  printf("-- sizes\n");
  SHOW(cudaMemcpy(pinned + 1020, a, 16, cudaMemcpyDeviceToHost));
  SHOW(cudaMemset(pinned, 0, 16));
  SHOW(cudaMemset2D(a, 8, 0, 16, 2));
  SHOW(cudaMemcpy2D(a, 8, b, 8, 16, 1, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy2D(a, 512, b, 16, 16, 3, cudaMemcpyDeviceToDevice));
  SHOW(cudaMallocPitch(&p, &size, 0, 4));
  SHOW(cudaMallocPitch(&p, &size, 513, 2));
  printf("pitch %zu\n", size);

  printf("-- flags and handles\n");
  SHOW(cudaHostAlloc(&p, 16, 0x100));
  SHOW(cudaHostGetFlags(&flags, pinned));
  printf("flags %u\n", flags);
  SHOW(cudaHostGetFlags(&flags, a));
  SHOW(cudaHostRegister(pinned, 16, 0));
  SHOW(cudaHostUnregister(pinned));
  SHOW(cudaFree(pinned));
  SHOW(cudaStreamDestroy(0));
  SHOW(cudaEventRecord(nullptr));
  SHOW(cudaEventDestroy(nullptr));
  SHOW(cudaDeviceEnablePeerAccess(0, 0));
  SHOW(cudaDeviceGetLimit(&size, (cudaLimit)99));
  SHOW(cudaDeviceSetLimit(cudaLimitStackSize, 1 << 20));
  SHOW(cudaSetDeviceFlags(3));
  SHOW(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));
  SHOW(cudaGetDeviceFlags(&flags));
  printf("flags %u\n", flags);

  printf("-- kernels\n");
  cudaFuncAttributes attributes;
  int blocks = -1;
  SHOW(cudaFuncGetAttributes(&attributes, (const void *)host));
  SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, nothing, 0, 0));
  SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, nothing, 2048, 0));
  printf("blocks %d\n", blocks);
  SHOW(cudaLaunchCooperativeKernel(nothing, 100000, 32, nullptr));
  SHOW(cudaDeviceSynchronize());
  return 0;
}

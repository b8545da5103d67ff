// Every way to launch a kernel, and a launch within another's arguments.
#include "show.h"

__global__ void add(long long *total, long long amount) {
  atomicAdd((unsigned long long *)total, amount);
}

static long long launch_and_return(long long *total, long long result) {
  add<<<3, 1>>>(total, 1);
  return result;
}

int main() {
  long long *total, amount = 100;
  cudaMalloc(&total, sizeof *total);
  cudaMemset(total, 0, sizeof *total);
  void *arguments[] = {&total, &amount};

  add<<<1, 2>>>(total, launch_and_return(total, 10));
  printf("%lld\n", fetch(total));
  SHOW(cudaLaunchCooperativeKernel(add, 2, 2, arguments));
  cudaKernel_t handle;
  SHOW(cudaGetKernel(&handle, add));
  SHOW(cudaLaunchKernel(handle, 1, 1, arguments));

  cudaLaunchAttribute attribute = {};
  attribute.id = cudaLaunchAttributeCooperative;
  attribute.val.cooperative = 1;
  cudaLaunchConfig_t config = {dim3(2), dim3(3), 0, 0, &attribute, 1};
  SHOW(cudaLaunchKernelEx(&config, add, total, 1000));
  printf("%lld\n", fetch(total));

  const char *name = "";
  size_t offset = 0, size = 0;
  SHOW(cudaFuncGetName(&name, (const void *)handle));
  SHOW(cudaFuncGetParamInfo((const void *)add, 1, &offset, &size));
  printf("%s: %zu bytes at %zu\n", name, size, offset);
  return 0;
}

#include "common.h"

#define TRY(call) (void)((call) == cudaSuccess || puts("failed"))

__global__ void nothing() {}

int main() {
  int *small, *huge, *host;
  cudaArray_t array;
  cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();

  nothing<<<1, 2048>>>();
  cudaGetLastError();
  if (cudaMalloc(&huge, 1ULL << 50) != cudaSuccess) puts("too much");
  TRY(cudaSetDevice(9));
  cudaError_t error = cudaFree(&small);
  if (error) puts("not freed");

  // says: the launch failed with cudaErrorInvalidValue, and nobody looked: 'nothing' was given a
  // grid
  nothing<<<0, 1>>>();       // finds: api-error
  error = cudaSetDevice(10); // finds: api-error
  error = cudaSuccess;

  // says: the 400 bytes from this cudaMalloc are never freed
  // says: = 3 times
  for (int i = 0; i < 3; i++) cudaMalloc(&small, 400); // finds: leak
  cudaMemset(small, 0, 401);                           // finds: api-error
  cudaMallocHost(&host, 8);                            // finds: leak
  cudaMallocArray(&array, &format, 8, 8);              // finds: leak
  return error;
}

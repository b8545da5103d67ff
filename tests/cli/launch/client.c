// A plain C program that loads a file of PTX and runs its kernel.
#include <cuda_runtime_api.h>
#include <stdio.h>

int main(int count, char **words) {
  float values[3] = {1, 2, 3}, factor = 1.5F;
  void *on_device = NULL, *arguments[] = {&on_device, &factor};
  cudaLibrary_t library;
  cudaKernel_t kernel;
  if (cudaLibraryLoadFromFile(&library, words[count - 1], NULL, NULL, 0, NULL, NULL, 0) ||
      cudaLibraryGetKernel(&kernel, library, "scale") || cudaMalloc(&on_device, sizeof values) ||
      cudaMemcpy(on_device, values, sizeof values, cudaMemcpyHostToDevice) ||
      cudaLaunchKernel(kernel, (dim3){1, 1, 1}, (dim3){3, 1, 1}, arguments, 0, NULL) ||
      cudaMemcpy(values, on_device, sizeof values, cudaMemcpyDeviceToHost))
    return 1;
  printf("%g %g %g\n", values[0], values[1], values[2]);
  return 0;
}

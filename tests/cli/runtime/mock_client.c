// Makes the calls that a compiler's code would, so that the test needs neither compiler. Its
// argument says whose image to imitate: nvcc or clang.
#include <stdio.h>
#include <string.h>

#include "runtime/compiler_abi.h"

int main(int count, char **words) {
  static char stub, shadow, container[16] = CONTAINER_MAGIC "\1\0\20";
  static int *managed;
  bool as_nvcc = count > 1 && strcmp(words[1], "nvcc") == 0;
  ImageWrapper wrapper = {.version = 2, .code = as_nvcc ? container : "// PTX"};
  Image *image = __cudaRegisterFatBinary(&wrapper);
  __cudaRegisterFunction(image, &stub, "k", "k", -1, NULL, NULL, NULL, NULL, NULL);
  __cudaRegisterVar(image, &shadow, "c", "c", 0, 1, 1, 0);
  __cudaRegisterManagedVar(image, &managed, "m", "m", 0, sizeof(int), 0, 0);
  __cudaRegisterFatBinaryEnd(image);

  printf("backend %s\n", cuemuGetBackendName());
  if (cuemuGetBackend() != cuemuBackendCuda) {
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    return 0;
  }
  if (__cudaInitModule(image)) printf("m is %d\n", *managed);
  cudaMemcpy(NULL, NULL, 0, cudaMemcpyDefault);
  cudaMemcpy2DAsync(NULL, 1, NULL, 2, 3, 4, cudaMemcpyDefault, (cudaStream_t)5);
  cudaConfigureCall((dim3){1, 2, 3}, (dim3){4, 5, 6}, 7, NULL);
  cudaLaunch(&stub);
  printf("%s\n", cudaGetErrorString(cudaFree(NULL)));
  __cudaUnregisterFatBinary(image);
  return 0;
}

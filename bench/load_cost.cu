// Prints the least CPU time, in ms, that it takes to load a PTX file and all of its kernels.
//
// usage: load-cost FILE ROUNDS
#include <vector>

#include "measure.h"

static double load(const char *path) {
  double start = seconds_on(CLOCK_PROCESS_CPUTIME_ID);
  cudaLibrary_t library;
  CUDA(cudaLibraryLoadFromFile(&library, path, nullptr, nullptr, 0, nullptr, nullptr, 0));
  unsigned count;
  CUDA(cudaLibraryGetKernelCount(&count, library));
  std::vector<cudaKernel_t> kernels(count);
  CUDA(cudaLibraryEnumerateKernels(kernels.data(), count, library));
  for (cudaKernel_t kernel : kernels) {
    cudaFuncAttributes attributes;
    CUDA(cudaFuncGetAttributes(&attributes, (const void *)kernel));
  }
  double seconds = seconds_on(CLOCK_PROCESS_CPUTIME_ID) - start;
  CUDA(cudaLibraryUnload(library));
  return seconds;
}

int main(int count, char **arguments) {
  if (count != 3) return 2;
  CUDA(cudaFree(nullptr));
  double best = load(arguments[1]);
  for (long rounds = strtol(arguments[2], nullptr, 10); rounds > 1; rounds--)
    best = fmin(best, load(arguments[1]));
  printf("%.3f\n", best * 1e3);
}

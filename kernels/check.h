// Every CUDA call returns an error code, and a program that ignores them fails in silence.
//
// A launch returns nothing, so it takes two checks: cudaGetLastError() tells whether the kernel
// could start, and the next call that waits for it tells whether it ran to the end.
#pragma once

#include <cstdio>
#include <cstdlib>

#define CHECK(call) check_cuda(call, __FILE__, __LINE__)

inline void check_cuda(cudaError_t error, const char *file, int line) {
  if (error == cudaSuccess) return;
  fprintf(stderr, "%s:%d: error: %s\n", file, line, cudaGetErrorString(error));
  exit(1);
}

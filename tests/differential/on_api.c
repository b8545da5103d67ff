// Runs a case through the public API, on whichever backend CUEMU_BACKEND names.
#include <cuda_runtime.h>
#include <cuemu.h>
#include <stdio.h>

#include "tests/differential/case.h"

enum { STACK_BYTES = 4096 }; // a GPU cannot work out what recursion needs

static void *operands, *results;

static bool succeeded(const Case *c, cudaError_t error) {
  if (error) fprintf(stderr, "%s: %s\n", c->name, cudaGetErrorName(cudaGetLastError()));
  return !error;
}

static bool prepare(const Case *c) {
  return results || (succeeded(c, cudaDeviceSetLimit(cudaLimitStackSize, STACK_BYTES)) &&
                     succeeded(c, cudaMalloc(&operands, sizeof c->operands)) &&
                     succeeded(c, cudaMalloc(&results, sizeof c->results)));
}

static bool launch(Case *c, cudaLibrary_t library) {
  cudaKernel_t kernel;
  uint64_t number = NUMBER_PARAMETER;
  void *origin = (Column *)operands + c->origin;
  void *arguments[] = {&origin, &results, &number};
  dim3 grid = {c->blocks, 1, 1}, block = {c->block[0], c->block[1], c->block[2]};
  size_t operand_bytes = c->operand_count * sizeof(Column);
  size_t result_bytes = c->result_count * sizeof(Column);
  return succeeded(c, cudaLibraryGetKernel(&kernel, library, c->kernel)) &&
         succeeded(c, cudaMemcpy(operands, c->operands, operand_bytes, cudaMemcpyHostToDevice)) &&
         succeeded(c, cudaMemset(results, 0, result_bytes)) &&
         succeeded(c, cudaLaunchKernel(kernel, grid, block, arguments, 0, NULL)) &&
         succeeded(c, cudaMemcpy(c->results, results, result_bytes, cudaMemcpyDeviceToHost));
}

// With its optimiser on, NVIDIA's assembler changes the results of a few random kernels in a
// hundred, and crashes on others.
static cudaError_t load(const Case *c, cudaLibrary_t *library) {
  enum cudaJitOption option = cudaJitOptimizationLevel;
  void *none = NULL;
  return cudaLibraryLoadData(library, c->ptx.bytes, &option, &none, c->is_program, NULL, NULL, 0);
}

bool device_run(Case *c) {
  cudaLibrary_t library;
  if (!prepare(c) || !succeeded(c, load(c, &library))) return false;
  bool ran = launch(c, library);
  return succeeded(c, cudaLibraryUnload(library)) && ran;
}

bool device_finish(void) { return true; }

const char *device_gpu_name(void) {
  static struct cudaDeviceProp properties;
  if (cuemuGetBackend() != cuemuBackendCuda || cudaGetDeviceProperties(&properties, 0)) return NULL;
  return properties.name;
}

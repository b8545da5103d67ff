// Lesson 7: the runtime is an ordinary C library, so a C compiler is enough for the host's side.
//
// eval "$(cuemu env)" && cc plain_c.c -lcudart
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(call) check_cuda(call, __LINE__)

static void check_cuda(cudaError_t error, int line) {
  if (error == cudaSuccess) return;
  fprintf(stderr, "%s:%d: error: %s\n", __FILE__, line, cudaGetErrorString(error));
  exit(1);
}

// C has no __global__. This is PTX, the GPU's assembly language, into which compilers turn kernels:
// values[threadIdx.x] += amount.
static const char PTX[] = ".version 7.0\n"
                          ".target sm_75\n"
                          ".address_size 64\n"
                          ".visible .entry increase(.param .u64 values, .param .s32 amount) {\n"
                          "  .reg .u64 %address;\n"
                          "  .reg .u32 %thread;\n"
                          "  .reg .s32 %value, %amount;\n"
                          "  ld.param.u64 %address, [values];\n"
                          "  ld.param.s32 %amount, [amount];\n"
                          "  mov.u32 %thread, %tid.x;\n"
                          "  mad.wide.u32 %address, %thread, 4, %address;\n"
                          "  ld.s32 %value, [%address];\n"
                          "  add.s32 %value, %value, %amount;\n"
                          "  st.s32 [%address], %value;\n"
                          "  ret;\n"
                          "}\n";

enum { N = 8 };

int main(void) {
  int values[N], amount = 100;
  for (int i = 0; i < N; i++) values[i] = i;

  void *device_values;
  CHECK(cudaMalloc(&device_values, sizeof values));
  CHECK(cudaMemcpy(device_values, values, sizeof values, cudaMemcpyHostToDevice));

  cudaLibrary_t library;
  cudaKernel_t kernel;
  CHECK(cudaLibraryLoadData(&library, PTX, NULL, NULL, 0, NULL, NULL, 0));
  CHECK(cudaLibraryGetKernel(&kernel, library, "increase"));

  // This is what increase<<<1, N>>>(device_values, amount) stands for. Each argument is passed by
  // its address, and nothing checks its type.
  dim3 grid = {1, 1, 1}, block = {N, 1, 1};
  void *arguments[] = {&device_values, &amount};
  CHECK(cudaLaunchKernel(kernel, grid, block, arguments, 0, NULL));

  CHECK(cudaMemcpy(values, device_values, sizeof values, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(device_values));
  CHECK(cudaLibraryUnload(library));

  int wrong = 0;
  for (int i = 0; i < N; i++) {
    printf("%d ", values[i]);
    wrong += values[i] != i + amount;
  }
  printf("(%d wrong)\n", wrong);
  return wrong != 0;
}

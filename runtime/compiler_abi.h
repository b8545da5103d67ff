// The functions that only code written by clang or nvcc calls. To that code an Image is opaque.
#ifndef CUEMU_RUNTIME_COMPILER_ABI_H
#define CUEMU_RUNTIME_COMPILER_ABI_H

#include "runtime/call.h"
#include "runtime/image.h"

#pragma GCC visibility push(default)

Image *__cudaRegisterFatBinary(const ImageWrapper *wrapper);
void __cudaRegisterFunction(Image *image, void *stub, const char *label, const char *name,
                            int thread_limit, void *thread, void *block, void *block_size,
                            void *grid_size, int *warp_size);
void __cudaRegisterVar(Image *image, void *shadow, const char *label, const char *name,
                       int external, size_t size, int constant, int global);
void __cudaRegisterManagedVar(Image *image, void *pointer, const char *label, const char *name,
                              int external, size_t size, int constant, int global);
void __cudaRegisterFatBinaryEnd(Image *image);
// nvcc calls this before the host's first use of a __managed__ variable.
char __cudaInitModule(Image *image);
void __cudaUnregisterFatBinary(Image *image);
// See include/cuemu/managed.h.
void __cuemuRegisterManagedSection(const void *start, const void *end);

// <<<...>>> pushes its configuration, which the kernel's stub pops and launches with. Stubs from
// clang call the same functions whatever the default stream, so the _ptsz forms settle it early.
unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared, cudaStream_t stream);
unsigned __cudaPushCallConfiguration_ptsz(dim3 grid, dim3 block, size_t shared,
                                          cudaStream_t stream);
cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared,
                                       cudaStream_t *stream);

// The same in clang's older launch ABI.
cudaError_t cudaConfigureCall(dim3 grid, dim3 block, size_t shared, cudaStream_t stream);
cudaError_t cudaConfigureCall_ptsz(dim3 grid, dim3 block, size_t shared, cudaStream_t stream);
cudaError_t cudaSetupArgument(void *argument, size_t size, size_t offset);
cudaError_t cudaLaunch(const void *kernel);

#pragma GCC visibility pop

#endif

// cudaLibrary*: PTX that the program loads as it runs. The options tune a compiler that is not
// here, so they are passed over.
#include <errno.h>
#include <string.h>

#include "backend-emu/api/code_choice.h"
#include "backend-emu/api/module.h"
#include "backend-emu/api/queue.h"
#include "backend-emu/api/report.h"
#include "support/files.h"

#define ELF_MAGIC "\177ELF"

typedef struct {
  Handle handle;
  Module *module;
} Library;

static const HandleType library_type = {.noun = "library"};

static cudaError_t parse(Module *module) {
  ExecModule *instance;
  TRY(module_instance(module, current_device(), &instance));
  return error_of_status(exec_module_parse(instance));
}

// `available` is SIZE_MAX for code in memory, whose size only its contents tell.
static cudaError_t load(cudaLibrary_t *library, const char *label, const char *code,
                        size_t available) {
  if (strncmp(code, ELF_MAGIC, strlen(ELF_MAGIC)) == 0)
    return refuse_kernel(cudaErrorNoKernelImageForDevice,
                         "that is GPU machine code, and the emulator needs PTX");
  ContainedPtx ptx;
  CodeProblem problem = {0};
  if (!code_choose(code, available, &ptx, &problem)) {
    cudaError_t error = code_refuse(&problem);
    text_free(&problem.explanation);
    return error;
  }

  Library *made = malloc(sizeof *made);
  Module *module = made ? module_create(label, ptx.text, ptx.length) : NULL;
  cudaError_t error = module ? parse(module) : cudaErrorMemoryAllocation;
  if (error) {
    if (module) module_destroy(module);
    free(made);
    return error;
  }
  made->module = module;
  handle_add(&made->handle, &library_type, made, made, NULL);
  *library = (cudaLibrary_t)made;
  return cudaSuccess;
}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"

cudaError_t emu_cudaLibraryLoadData(cudaLibrary_t *library, const void *code,
                                    enum cudaJitOption *jitOptions, void **jitValues,
                                    unsigned jitCount, enum cudaLibraryOption *options,
                                    void **values, unsigned count) {
  return library && code ? load(library, "loaded PTX", code, SIZE_MAX) : cudaErrorInvalidValue;
}

cudaError_t emu_cudaLibraryLoadFromFile(cudaLibrary_t *library, const char *path,
                                        enum cudaJitOption *jitOptions, void **jitValues,
                                        unsigned jitCount, enum cudaLibraryOption *options,
                                        void **values, unsigned count) {
  if (!library || !path) return cudaErrorInvalidValue;
  Text code = {0};
  cudaError_t error = file_read(path, &code) ? load(library, path, text_string(&code), code.length)
                                             : refuse(cudaErrorFileNotFound, "cannot read '%s': %s",
                                                      path, strerror(errno));
  text_free(&code);
  return error;
}

#pragma GCC diagnostic pop

cudaError_t emu_cudaLibraryUnload(cudaLibrary_t library) {
  Library *found = handle_require(&library_type, library);
  if (!found) return cudaErrorInvalidResourceHandle;
  handle_remove(&found->handle);
  devices_wait();
  device_flush(current_device());
  module_destroy(found->module);
  free(found);
  return cudaSuccess;
}

static cudaError_t open_library(cudaLibrary_t library, Module **module, ExecModule **instance) {
  const Library *found = handle_require(&library_type, library);
  if (!found) return cudaErrorInvalidResourceHandle;
  *module = found->module;
  return module_instance(*module, current_device(), instance);
}

static cudaError_t handle_of(Module *module, const char *name, cudaKernel_t *kernel) {
  Symbol *symbol = module_kernel(module, name);
  return symbol ? ANSWER(kernel, (cudaKernel_t)symbol) : cudaErrorMemoryAllocation;
}

cudaError_t emu_cudaLibraryGetKernel(cudaKernel_t *kernel, cudaLibrary_t library,
                                     const char *name) {
  Module *module;
  ExecModule *instance;
  TRY(open_library(library, &module, &instance));
  if (!name) return cudaErrorInvalidValue;
  const char *listed;
  for (unsigned i = 0; (listed = exec_module_kernel_name(instance, i)); i++)
    if (strcmp(listed, name) == 0) return handle_of(module, name, kernel);
  return refuse(cudaErrorSymbolNotFound,
                "the library has no kernel '%s'; C++ mangles names unless they are extern \"C\"",
                name);
}

cudaError_t emu_cudaLibraryGetGlobal(void **pointer, size_t *size, cudaLibrary_t library,
                                     const char *name) {
  Module *module;
  ExecModule *instance;
  Region *region;
  TRY(open_library(library, &module, &instance));
  if (!name || (!pointer && !size)) return cudaErrorInvalidValue;
  ExecStatus status = exec_module_variable(instance, name, &region);
  if (status == EXEC_NOT_FOUND)
    return refuse(cudaErrorSymbolNotFound, "the library has no variable '%s'", name);
  TRY(error_of_status(status));
  if (pointer) *pointer = (void *)(uintptr_t)region->base;
  if (size) *size = region->size;
  return cudaSuccess;
}

cudaError_t emu_cudaLibraryGetKernelCount(unsigned *count, cudaLibrary_t library) {
  Module *module;
  ExecModule *instance;
  TRY(open_library(library, &module, &instance));
  unsigned listed = 0;
  while (exec_module_kernel_name(instance, listed)) listed++;
  return ANSWER(count, listed);
}

cudaError_t emu_cudaLibraryEnumerateKernels(cudaKernel_t *kernels, unsigned capacity,
                                            cudaLibrary_t library) {
  Module *module;
  ExecModule *instance;
  TRY(open_library(library, &module, &instance));
  if (!kernels) return cudaErrorInvalidValue;
  const char *name;
  for (unsigned i = 0; i < capacity && (name = exec_module_kernel_name(instance, i)); i++)
    TRY(handle_of(module, name, &kernels[i]));
  return cudaSuccess;
}

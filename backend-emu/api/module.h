// Device code: the program's own images and the libraries that it loads. A module belongs to no
// device; each device gets its own instance when it first needs one.
#ifndef CUEMU_API_MODULE_H
#define CUEMU_API_MODULE_H

#include "backend-emu/api/device.h"
#include "runtime/image.h"

typedef struct Module Module;

// A kernel as one device has it.
typedef struct {
  ExecKernel *code;
  const ExecKernelInfo *info;
  int max_dynamic_shared, carveout;
  bool has_warned_of_registers;
} Kernel;

// A kernel or a variable. A cudaKernel_t points at one.
typedef struct Symbol Symbol;

// A null `text` makes an empty module. The text is copied. Returns null when out of memory.
Module *module_create(const char *label, const char *text, size_t length);
// No device may be running its kernels.
void module_destroy(Module *module);
// The executor's instance of a module with one text.
cudaError_t module_instance(Module *module, Device *device, ExecModule **instance);
// Finds or makes the symbol of a kernel; null when out of memory.
Symbol *module_kernel(Module *module, const char *name);

// Gives the device a context, with every module in it.
cudaError_t modules_load(Device *device);
// Before the device's context is destroyed.
void modules_forget(const Device *device);

// These take a launch stub or a cudaKernel_t, or a variable's address on the host, and explain a
// failure.
cudaError_t kernel_find(const void *key, Device *device, Kernel **kernel);
cudaError_t variable_find(const void *key, Region **region);
bool is_variable_shadow(const void *address);
// The kernel's code, if the device has it loaded; else null.
ExecKernel *kernel_loaded_code(const void *key, const Device *device);

// The registration steps of runtime/backend.h. They take the lock themselves.
bool module_add_image(Image *image);
bool module_add_symbol(Image *image, const ImageSymbol *symbol);
bool module_complete_image(Image *image);
bool module_set_managed_pointers(Image *image);
void module_remove_image(Image *image);

#endif

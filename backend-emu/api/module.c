// Keeps modules, maps the host's addresses to their kernels and variables, and loads them lazily.
//
// Unregistering an image only marks its module. At exit that happens before some of the program's
// destructors, which may still launch, and while kernels may be running. The next registration,
// which shows that the program goes on, does the removal.
#include "backend-emu/api/module.h"

#include <string.h>

#include "backend-emu/api/code_choice.h"
#include "backend-emu/api/memory.h"
#include "backend-emu/api/queue.h"
#include "backend-emu/api/report.h"
#include "support/table.h"

// The PTX of one source file. With separate compilation, nvcc puts several in an image.
typedef struct Unit {
  ExecModule *instances[ADDRESS_SPACE_MAX_DEVICES];
  uint32_t loaded; // a bit for each device on which its managed variables are bound too
  struct Unit *next;
  size_t length;
  char text[];
} Unit;

struct Symbol {
  Handle by_host, by_itself;
  SymbolKind kind;
  void *host;
  size_t size;
  char *name;
  Module *module;
  Region *managed; // shared by all devices
  bool has_first_value;
  Symbol *next;
  Kernel kernels[]; // one for each device
};

struct Module {
  char *label;
  Unit *units;
  Symbol *symbols;
  Table kernels; // those that were asked for by name
  Zone zone;
  bool has_new_variables; // some may be managed, and still lack their first values
  CodeProblem problem;
  bool unregistered;
  Module *next, **link;
};

static const HandleType kernel_type = {.noun = "kernel"}, variable_type = {.noun = "variable"};
static Module *modules, **last_module_link = &modules;

static bool add_unit(Module *module, const char *text, size_t length) {
  Unit *unit = calloc(1, sizeof *unit + length + 1);
  if (!unit) return false;
  memcpy(unit->text, text, length);
  unit->length = length;
  unit->next = module->units;
  module->units = unit;
  return true;
}

Module *module_create(const char *label, const char *text, size_t length) {
  Module *module = calloc(1, sizeof *module);
  if (!module) return NULL;
  module->link = last_module_link;
  *module->link = module;
  last_module_link = &module->next;
  if ((module->label = strdup(label)) && (!text || add_unit(module, text, length))) return module;
  module_destroy(module);
  return NULL;
}

static Symbol *add_symbol(Module *module, SymbolKind kind, void *host, const char *name,
                          size_t size) {
  size_t kernel_count = kind == SYMBOL_KERNEL ? device_count : 0;
  Symbol *symbol = calloc(1, sizeof *symbol + kernel_count * sizeof(Kernel));
  if (!symbol) return NULL;
  *symbol = (Symbol){.kind = kind,
                     .host = host,
                     .size = size,
                     .name = strdup(name),
                     .module = module,
                     .next = module->symbols};
  if (!symbol->name) {
    free(symbol);
    return NULL;
  }
  module->symbols = symbol;
  module->has_new_variables |= kind != SYMBOL_KERNEL;
  const HandleType *type = kind == SYMBOL_KERNEL ? &kernel_type : &variable_type;
  // The linker merges the stubs of a template kernel; the first file's code serves for all.
  if (host && !handle_find(type, host)) handle_add(&symbol->by_host, type, host, symbol, NULL);
  handle_add(&symbol->by_itself, type, symbol, symbol, NULL);
  return symbol;
}

static bool index_kernel(Module *module, Symbol *symbol) {
  jmp_buf escape;
  module->zone.escape = &escape;
  if (setjmp(escape)) {
    module->zone.escape = NULL;
    return false;
  }
  table_set(&module->kernels, &module->zone, symbol->name, strlen(symbol->name), 0, symbol);
  module->zone.escape = NULL;
  return true;
}

Symbol *module_kernel(Module *module, const char *name) {
  Symbol *symbol = table_find(&module->kernels, name, strlen(name), 0);
  if (symbol) return symbol;
  symbol = add_symbol(module, SYMBOL_KERNEL, NULL, name, 0);
  return symbol && index_kernel(module, symbol) ? symbol : NULL;
}

void module_destroy(Module *module) {
  for (Unit *unit = module->units, *next; unit; unit = next) {
    next = unit->next;
    for (int i = 0; i < device_count; i++)
      if (unit->instances[i]) exec_module_remove(unit->instances[i]);
    free(unit);
  }
  for (Symbol *symbol = module->symbols, *next; symbol; symbol = next) {
    next = symbol->next;
    if (symbol->by_host.type) handle_remove(&symbol->by_host);
    handle_remove(&symbol->by_itself);
    if (symbol->managed) region_destroy(symbol->managed, NULL);
    free(symbol->name);
    free(symbol);
  }
  *module->link = module->next;
  *(module->next ? &module->next->link : &last_module_link) = module->link;
  zone_free(&module->zone);
  text_free(&module->problem.explanation);
  free(module->label);
  free(module);
}

static bool is_managed(const Symbol *symbol) {
  return symbol->kind == SYMBOL_MANAGED_POINTER || symbol->kind == SYMBOL_MANAGED_IN_PLACE;
}

static cudaError_t place_managed(Symbol *symbol) {
  if (symbol->managed) return cudaSuccess;
  symbol->managed =
      symbol->kind == SYMBOL_MANAGED_POINTER
          ? region_create(REGION_MANAGED, symbol->size, 0, symbol->name, NULL)
          : region_adopt(REGION_MANAGED, symbol->host, symbol->size, 0, symbol->name, NULL);
  if (!symbol->managed) return cudaErrorMemoryAllocation;
  if (symbol->kind == SYMBOL_MANAGED_POINTER) *(void **)symbol->host = symbol->managed->host;
  return cudaSuccess;
}

static cudaError_t load_unit(Module *module, Unit *unit, Device *device) {
  ExecModule **instance = &unit->instances[device->ordinal];
  if (unit->loaded >> device->ordinal & 1) return cudaSuccess;
  if (!*instance)
    TRY(error_of_status(
        exec_module_add(device->context, unit->text, unit->length, module->label, instance)));
  for (Symbol *symbol = module->symbols; symbol; symbol = symbol->next) {
    if (!is_managed(symbol)) continue;
    TRY(place_managed(symbol));
    ExecStatus status = exec_module_bind_variable(*instance, symbol->name, symbol->managed,
                                                  !symbol->has_first_value);
    if (status != EXEC_NOT_FOUND) TRY(error_of_status(status));
  }
  unit->loaded |= 1U << device->ordinal;
  return cudaSuccess;
}

static ExecStatus find_storage(const Symbol *symbol, const Device *device, Region **region) {
  ExecStatus status = EXEC_NOT_FOUND;
  for (const Unit *unit = symbol->module->units; unit && status == EXEC_NOT_FOUND;
       unit = unit->next)
    status = exec_module_variable(unit->instances[device->ordinal], symbol->name, region);
  return status;
}

// The executor writes a variable's first value when it is first asked for it.
static cudaError_t initialise_managed(Module *module, const Device *device) {
  if (!module->has_new_variables) return cudaSuccess;
  for (Symbol *symbol = module->symbols; symbol; symbol = symbol->next) {
    Region *region;
    if (!is_managed(symbol) || symbol->has_first_value) continue;
    if (find_storage(symbol, device, &region) == EXEC_OUT_OF_MEMORY)
      return cudaErrorMemoryAllocation;
    symbol->has_first_value = true;
  }
  module->has_new_variables = false;
  return cudaSuccess;
}

cudaError_t modules_load(Device *device) {
  if (!device->context && !(device->context = exec_context_create(device->ordinal)))
    return cudaErrorMemoryAllocation;
  host_faults_explain();
  for (Module *module = modules; module; module = module->next)
    for (Unit *unit = module->units; unit; unit = unit->next) TRY(load_unit(module, unit, device));
  for (Module *module = modules; module; module = module->next)
    TRY(initialise_managed(module, device));
  return cudaSuccess;
}

void modules_forget(const Device *device) {
  for (Module *module = modules; module; module = module->next) {
    for (Unit *unit = module->units; unit; unit = unit->next) {
      unit->instances[device->ordinal] = NULL;
      unit->loaded &= ~(1U << device->ordinal);
    }
    for (Symbol *symbol = module->symbols; symbol; symbol = symbol->next)
      if (symbol->kind == SYMBOL_KERNEL) symbol->kernels[device->ordinal] = (Kernel){0};
  }
}

cudaError_t module_instance(Module *module, Device *device, ExecModule **instance) {
  TRY(modules_load(device));
  *instance = module->units->instances[device->ordinal];
  return cudaSuccess;
}

static cudaError_t refuse_missing(const Symbol *symbol) {
  if (symbol->module->problem.status) return code_refuse(&symbol->module->problem);
  cudaError_t error =
      symbol->kind == SYMBOL_KERNEL ? cudaErrorInvalidDeviceFunction : cudaErrorInvalidSymbol;
  return refuse(error, "the device code has no '%s'", symbol->name);
}

static cudaError_t find_kernel_symbol(const void *key, Symbol **symbol) {
  *symbol = handle_find(&kernel_type, key);
  if (*symbol) return cudaSuccess;
  cudaError_t error = key ? cudaErrorInvalidResourceHandle : cudaErrorInvalidDeviceFunction;
  return refuse(error, "that is not the address of a __global__ function");
}

static cudaError_t load_kernel(const Symbol *symbol, Device *device, Kernel *kernel) {
  TRY(modules_load(device));
  ExecStatus status = EXEC_NOT_FOUND;
  ExecKernel *code = NULL;
  for (const Unit *unit = symbol->module->units; unit && status == EXEC_NOT_FOUND;
       unit = unit->next)
    status = exec_module_kernel(unit->instances[device->ordinal], symbol->name, &code);
  if (status) return status == EXEC_NOT_FOUND ? refuse_missing(symbol) : error_of_status(status);
  const ExecKernelInfo *info = exec_kernel_info(code);
  // Code for one target, such as sm_90a, may take statically what other code must opt in to.
  int room = (int)card.sharedMemPerBlock - (int)info->shared_bytes;
  if (room < 0 && info->shared_bytes <= card.sharedMemPerBlockOptin) room = 0;
  *kernel = (Kernel){code, info, room, cudaSharedmemCarveoutDefault, false};
  return cudaSuccess;
}

cudaError_t kernel_find(const void *key, Device *device, Kernel **kernel) {
  Symbol *symbol;
  TRY(find_kernel_symbol(key, &symbol));
  *kernel = &symbol->kernels[device->ordinal];
  return (*kernel)->code ? cudaSuccess : load_kernel(symbol, device, *kernel);
}

ExecKernel *kernel_loaded_code(const void *key, const Device *device) {
  const Symbol *symbol = handle_find(&kernel_type, key);
  return symbol ? symbol->kernels[device->ordinal].code : NULL;
}

bool is_variable_shadow(const void *address) { return handle_find(&variable_type, address); }

cudaError_t variable_find(const void *key, Region **region) {
  // nvcc's host code names a __managed__ variable by its storage.
  *region = region_at((uintptr_t)key);
  if (*region && (*region)->kind == REGION_MANAGED && (*region)->name && (*region)->host == key)
    return cudaSuccess;
  const Symbol *symbol = handle_find(&variable_type, key);
  if (!symbol)
    return refuse(cudaErrorInvalidSymbol,
                  "the symbol must be a __device__ or __constant__ variable "
                  "itself, not its address, an element or its name in quotes");
  TRY(modules_load(current_device()));
  ExecStatus status = find_storage(symbol, current_device(), region);
  return status == EXEC_NOT_FOUND ? refuse_missing(symbol) : error_of_status(status);
}

cudaError_t emu_cudaGetSymbolAddress(void **pointer, const void *symbol) {
  Region *region;
  TRY(variable_find(symbol, &region));
  return ANSWER(pointer, (void *)(uintptr_t)region->base);
}

cudaError_t emu_cudaGetSymbolSize(size_t *size, const void *symbol) {
  Region *region;
  TRY(variable_find(symbol, &region));
  return ANSWER(size, region->size);
}

cudaError_t emu_cudaGetKernel(cudaKernel_t *handle, const void *kernel) {
  Symbol *symbol;
  TRY(find_kernel_symbol(kernel, &symbol));
  return ANSWER(handle, (cudaKernel_t)symbol);
}

cudaError_t emu___cudaGetKernel(cudaKernel_t *handle, const void *kernel) {
  return emu_cudaGetKernel(handle, kernel);
}

// A kernel has one handle here, whichever device it is for.
cudaError_t emu_cudaGetFuncBySymbol(cudaFunction_t *handle, const void *kernel) {
  cudaKernel_t found;
  TRY(emu_cudaGetKernel(&found, kernel));
  return ANSWER(handle, (cudaFunction_t)found);
}

cudaError_t emu_cudaFuncGetName(const char **name, const void *kernel) {
  Symbol *symbol;
  TRY(find_kernel_symbol(kernel, &symbol));
  return ANSWER(name, symbol->name);
}

static void remove_unregistered(void) {
  for (;;) {
    Module *module = modules;
    while (module && !module->unregistered) module = module->next;
    if (!module) return;
    devices_wait();
    module_destroy(module);
  }
}

static Module *module_of_image(const Image *image) {
  Module *module = module_create("embedded PTX", NULL, 0);
  for (size_t i = 0; module && image_container(image, i); i++) {
    ContainedPtx ptx;
    if (code_choose(image_container(image, i), SIZE_MAX, &ptx, &module->problem) &&
        !add_unit(module, ptx.text, ptx.length)) {
      module_destroy(module);
      return NULL;
    }
  }
  return module;
}

bool module_add_image(Image *image) {
  emu_lock();
  remove_unregistered();
  image->backend_data = module_of_image(image);
  emu_unlock();
  return image->backend_data;
}

bool module_add_symbol(Image *image, const ImageSymbol *symbol) {
  emu_lock();
  bool added = image->backend_data && add_symbol(image->backend_data, symbol->kind, symbol->host,
                                                 symbol->name, symbol->size);
  emu_unlock();
  return added;
}

static cudaError_t load_now(const Module *module) {
  emu_lock();
  if (module && module->problem.status && !module->units)
    message(MESSAGE_ERROR, "%s", text_string(&module->problem.explanation));
  cudaError_t error = module ? modules_load(current_device()) : cudaErrorMemoryAllocation;
  emu_unlock();
  return error;
}

bool module_set_managed_pointers(Image *image) { return !load_now(image->backend_data); }

// Variables that the host uses in place must have their first values before main.
bool module_complete_image(Image *image) {
  const ImageSymbol *symbol = image->symbols;
  while (symbol && symbol->kind != SYMBOL_MANAGED_IN_PLACE) symbol = symbol->next;
  return !symbol || load_now(image->backend_data) != cudaErrorMemoryAllocation;
}

void module_remove_image(Image *image) {
  if (!emu_enter()) return;
  if (image->backend_data) ((Module *)image->backend_data)->unregistered = true;
  emu_leave();
}

// The calls by which a compiler's start-up code announces kernels and variables. They come before a
// backend is chosen, so they are kept and replayed; later ones, from dlopen, pass straight through.
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/compiler_abi.h"
#include "runtime/runtime.h"
#include "support/message.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Image *images, **last_image_link = &images;
// Where the object whose constructors are running keeps clang's __managed__ variables.
static _Thread_local uintptr_t managed_start, managed_end;

_Atomic bool registry_is_incomplete;

// No compiler's code looks at a result, and nothing can be registered again.
static void require_memory(bool had_enough) {
  if (had_enough || registry_is_incomplete) return;
  registry_is_incomplete = true;
  message(MESSAGE_ERROR, "out of memory while registering the program's kernels");
  runtime_fail(EXIT_FAILURE);
}

static void *allocate(size_t size) {
  void *made = calloc(1, size);
  require_memory(made);
  return made;
}

static bool can_run(const Backend *backend, const Image *image) {
  return backend && (image->from_nvcc || backend->id == cuemuBackendEmu);
}

static void announce(const Backend *backend, Image *image) {
  if (!can_run(backend, image)) {
    message(MESSAGE_ERROR, "kernels built by clang were loaded into a program that is using the "
                           "GPU; build them with CUEMU_FRONTEND=nvcc, or set CUEMU_BACKEND=emu");
    runtime_fail(EXIT_FAILURE);
    return;
  }
  require_memory(backend->add_image(image));
  for (const ImageSymbol *symbol = image->symbols; symbol; symbol = symbol->next)
    require_memory(backend->add_symbol(image, symbol));
  if (image->complete) require_memory(backend->complete_image(image));
}

bool registry_has_clang_code(void) {
  pthread_mutex_lock(&lock);
  const Image *image = images;
  while (image && image->from_nvcc) image = image->next;
  pthread_mutex_unlock(&lock);
  return image;
}

void registry_visit_managed(ManagedVisitor *visit, void *context) {
  pthread_mutex_lock(&lock);
  for (Image *image = images; image; image = image->next)
    for (const ImageSymbol *symbol = image->symbols; symbol; symbol = symbol->next) {
      if (symbol->kind == SYMBOL_MANAGED_IN_PLACE)
        visit(symbol->name, symbol->host, symbol->size, context);
      if (symbol->kind != SYMBOL_MANAGED_POINTER) continue;
      // nvcc's code asks for the pointers only when the host first uses one.
      void **pointer = symbol->host;
      if (!*pointer) chosen_backend->set_managed_pointers(image);
      if (*pointer) visit(symbol->name, *pointer, symbol->size, context);
    }
  pthread_mutex_unlock(&lock);
}

void registry_attach(const Backend *backend) {
  pthread_mutex_lock(&lock);
  backend->start(images);
  for (Image *image = images; image; image = image->next) announce(backend, image);
  chosen_backend = backend;
  pthread_mutex_unlock(&lock);
}

Image *__cudaRegisterFatBinary(const ImageWrapper *wrapper) {
  Image *image = allocate(sizeof *image);
  if (!image) return NULL;
  image->wrapper = wrapper;
  image->from_nvcc = strncmp(wrapper->code, CONTAINER_MAGIC, strlen(CONTAINER_MAGIC)) == 0;
  image->last_link = &image->symbols;

  pthread_mutex_lock(&lock);
  *last_image_link = image;
  last_image_link = &image->next;
  if (chosen_backend) announce(chosen_backend, image);
  pthread_mutex_unlock(&lock);
  return image;
}

static void add_symbol(Image *image, ImageSymbol description) {
  ImageSymbol *symbol = image ? allocate(sizeof *symbol) : NULL;
  if (!symbol) return;
  *symbol = description;
  pthread_mutex_lock(&lock);
  *image->last_link = symbol;
  image->last_link = &symbol->next;
  if (can_run(chosen_backend, image)) require_memory(chosen_backend->add_symbol(image, symbol));
  pthread_mutex_unlock(&lock);
}

// Compilers fill the parameters that go unused here with constants, or with the name again.
#pragma GCC diagnostic ignored "-Wunused-parameter"

void __cudaRegisterFunction(Image *image, void *stub, const char *label, const char *name,
                            int thread_limit, void *thread, void *block, void *block_size,
                            void *grid_size, int *warp_size) {
  add_symbol(image, (ImageSymbol){.kind = SYMBOL_KERNEL, .host = stub, .name = name});
}

// Kernels use such a variable where it lies, so dlclose must not take it from under them.
static void keep_loaded(const void *variable) {
  Dl_info object;
  if (dladdr(variable, &object) &&
      !dlopen(object.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE))
    dlerror(); // it is the executable
}

void __cudaRegisterVar(Image *image, void *shadow, const char *label, const char *name,
                       int external, size_t size, int constant, int global) {
  bool managed = (uintptr_t)shadow >= managed_start && (uintptr_t)shadow < managed_end;
  if (managed) keep_loaded(shadow);
  SymbolKind kind = managed ? SYMBOL_MANAGED_IN_PLACE : SYMBOL_VARIABLE;
  add_symbol(image, (ImageSymbol){kind, shadow, name, size, external, constant, global, NULL});
}

void __cudaRegisterManagedVar(Image *image, void *pointer, const char *label, const char *name,
                              int external, size_t size, int constant, int global) {
  SymbolKind kind = SYMBOL_MANAGED_POINTER;
  add_symbol(image, (ImageSymbol){kind, pointer, name, size, external, constant, global, NULL});
}

void __cuemuRegisterManagedSection(const void *start, const void *end) {
  managed_start = (uintptr_t)start;
  managed_end = (uintptr_t)end;
}

void __cudaRegisterFatBinaryEnd(Image *image) {
  if (!image) return;
  pthread_mutex_lock(&lock);
  image->complete = true;
  if (can_run(chosen_backend, image)) require_memory(chosen_backend->complete_image(image));
  pthread_mutex_unlock(&lock);
  // The host may read such a variable before any call, and only a backend knows its first value.
  for (const ImageSymbol *symbol = image->symbols; symbol; symbol = symbol->next)
    if (symbol->kind == SYMBOL_MANAGED_IN_PLACE) backend_choose(NULL);
}

char __cudaInitModule(Image *image) {
  if (!image || !backend_choose(NULL)) return false;
  pthread_mutex_lock(&lock);
  bool ready = chosen_backend->set_managed_pointers(image);
  pthread_mutex_unlock(&lock);
  return ready;
}

void __cudaUnregisterFatBinary(Image *image) {
  if (!image) return;
  pthread_mutex_lock(&lock);
  if (can_run(chosen_backend, image)) chosen_backend->remove_image(image);
  Image **link = &images;
  while (*link != image) link = &(*link)->next;
  *link = image->next;
  if (!*link) last_image_link = link;
  pthread_mutex_unlock(&lock);

  for (ImageSymbol *symbol = image->symbols, *next; symbol; symbol = next) {
    next = symbol->next;
    free(symbol);
  }
  free(image);
}

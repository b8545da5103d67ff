// The device code that a compiler embedded in the program, and the host addresses that stand for
// its kernels and variables.
#ifndef CUEMU_RUNTIME_IMAGE_H
#define CUEMU_RUNTIME_IMAGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
  SYMBOL_KERNEL,           // host: the launch stub
  SYMBOL_VARIABLE,         // host: a shadow, of which only the address matters
  SYMBOL_MANAGED_POINTER,  // host: a pointer for the backend to set; nvcc's __managed__
  SYMBOL_MANAGED_IN_PLACE, // host: the storage itself; clang's __managed__
} SymbolKind;

typedef struct ImageSymbol {
  SymbolKind kind;
  void *host;
  const char *name; // as in the PTX
  size_t size;
  int external, constant, global;
  struct ImageSymbol *next;
} ImageSymbol;

// What both compilers hand to __cudaRegisterFatBinary.
typedef struct {
  uint32_t magic, version;
  const void *code;          // nvcc's container, or PTX text from clang
  const void *const *linked; // from version 2 (nvcc -rdc): each file's container, then null
} ImageWrapper;

typedef struct Image {
  const ImageWrapper *wrapper;
  bool from_nvcc;
  bool complete; // all symbols are known; clang's older launch ABI never says so
  ImageSymbol *symbols, **last_link;
  void *backend_data;
  struct Image *next;
} Image;

// The first four bytes of nvcc's container.
#define CONTAINER_MAGIC "\x50\xed\x55\xba"

#endif

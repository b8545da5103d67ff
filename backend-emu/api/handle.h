// The table of everything that the program names by a pointer: streams, events, allocations,
// kernels. Looking a pointer up here, never following it, turns a stale one into an error.
#ifndef CUEMU_API_HANDLE_H
#define CUEMU_API_HANDLE_H

#include "backend-emu/api/emu.h"

typedef struct Device Device;

typedef struct {
  const char *noun;
  // Ends an object when its device is reset, which is idle by then. It removes the object's handle
  // and no other.
  void (*destroy)(void *object);
} HandleType;

// Lives inside its object, so that adding one cannot fail.
typedef struct Handle {
  const HandleType *type;
  const void *key;
  void *object;
  Device *device; // null for what survives a reset
  struct Handle *next;
} Handle;

void handle_add(Handle *handle, const HandleType *type, const void *key, void *object,
                Device *device);
void handle_remove(Handle *handle);
// The object, or null.
void *handle_find(const HandleType *type, const void *key);
// The same, but explains a failure, which the caller returns as cudaErrorInvalidResourceHandle.
void *handle_require(const HandleType *type, const void *key);
// For the kinds of object whose absence is cudaErrorInvalidValue.
cudaError_t handle_require_value(const HandleType *type, const void *key, void **object);

void handles_visit(const HandleType *type, void (*visit)(void *object, void *context),
                   void *context);
void handles_destroy(const Device *device);

#endif

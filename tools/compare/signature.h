// What a kernel's mangled name says about the pointers that it takes.
#ifndef CUEMU_COMPARE_SIGNATURE_H
#define CUEMU_COMPARE_SIGNATURE_H

#include "tools/compare/elements.h"

enum { MAX_POINTER_PARAMETERS = 32, MAX_NAMED_PARAMETERS = 64 };

typedef struct {
  unsigned position; // among all parameters
  ElementType type;  // of what it points to
  bool writable;
} PointerParameter;

typedef struct {
  char name[256]; // with namespaces and template arguments
  unsigned pointer_count;
  PointerParameter pointers[MAX_POINTER_PARAMETERS];
  unsigned parameter_count;
  struct {
    unsigned start, length; // within the declaration
  } parameters[MAX_NAMED_PARAMETERS];
} Signature;

// A name that is not mangled, or is not understood, gives no pointers.
Signature signature_of(const char *symbol);
// The same from a demangled name, such as "void scale<float>(float const*, int)".
Signature signature_parse(const char *declaration);

#endif

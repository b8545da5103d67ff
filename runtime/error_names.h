// The names and texts of include/cuemu/errors.def.
#ifndef CUEMU_RUNTIME_ERROR_NAMES_H
#define CUEMU_RUNTIME_ERROR_NAMES_H

#include "runtime/call.h"

#define UNKNOWN_ERROR_CODE "unrecognized error code"

static inline const char *error_name(cudaError_t error) {
  switch (error) {
#define CUEMU_ERROR(name, value, text)                                                             \
  case name:                                                                                       \
    return #name;
#include <cuemu/errors.def>
#undef CUEMU_ERROR
    default: return UNKNOWN_ERROR_CODE;
  }
}

static inline const char *error_text(cudaError_t error) {
  switch (error) {
#define CUEMU_ERROR(name, value, text)                                                             \
  case name:                                                                                       \
    return text;
#include <cuemu/errors.def>
#undef CUEMU_ERROR
    default: return UNKNOWN_ERROR_CODE;
  }
}

#endif

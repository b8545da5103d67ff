// Describing an error. These calls need no backend and choose none.
#include "runtime/error_names.h"
#include "runtime/runtime.h"

static void note_described(cudaError_t error) {
  const Backend *backend = chosen_backend;
  if (error && backend && backend->error_described) backend->error_described(error);
}

const char *cudaGetErrorName(cudaError_t error) {
  note_described(error);
  return error_name(error);
}

const char *cudaGetErrorString(cudaError_t error) {
  note_described(error);
  const Backend *backend = chosen_backend;
  return backend && backend->error_text ? backend->error_text(error) : error_text(error);
}

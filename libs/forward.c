// Finds NVIDIA's own functions, for programs that run on a GPU.
#include <dlfcn.h>

#include "libs/library.h"
#include "support/message.h"

void *nvidia_function(const char *library, const char *name, void *_Atomic *known) {
  static void *_Atomic opened; // each of our libraries has its own copy of this file
  if (*known) return *known;
  if (!opened) opened = cuemuOpenToolkitLibrary(library);
  if (!opened)
    message(MESSAGE_ERROR, "%s: NVIDIA's %s was not found; install it, or set CUDA_HOME", name,
            library);
  else if (!(*known = dlsym(opened, name)))
    message(MESSAGE_ERROR, "NVIDIA's %s has no %s", library, name);
  return *known;
}

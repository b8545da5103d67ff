// Finds the PTX text in the container that nvcc embeds. Machine code in it is never read.
#ifndef CUEMU_API_CONTAINER_H
#define CUEMU_API_CONTAINER_H

#include <stddef.h>

typedef enum {
  CONTAINER_OK,
  CONTAINER_NO_PTX,
  CONTAINER_COMPRESSED,
  CONTAINER_DAMAGED
} ContainerStatus;

// Reads no further than `available`; SIZE_MAX trusts the container's own size. Of several texts it
// takes the one for the newest architecture whose instructions the emulator has. The text lies
// within the container, and need not end in a NUL.
ContainerStatus container_find_ptx(const void *container, size_t available, const char **text,
                                   size_t *length);

// What is wrong, and the cure.
const char *container_problem(ContainerStatus status);

#endif

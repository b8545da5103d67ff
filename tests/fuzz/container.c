// nvcc's container of device code.
#include "backend-emu/api/container.h"

#include <stdlib.h>
#include <string.h>

#include "tests/fuzz/fuzz.h"

bool fuzz_container(const char *bytes, size_t size) {
  // Without the NUL, which a container does not have.
  char *container = malloc(size ? size : 1);
  REQUIRE(container);
  memcpy(container, bytes, size);
  const char *text = NULL, *trusted_text = NULL;
  size_t length = 0, trusted_length = 0;
  ContainerStatus status = container_find_ptx(container, size, &text, &length);
  if (status == CONTAINER_OK)
    REQUIRE(text > container && length <= size && text + length <= container + size &&
            !memchr(text, '\0', length));
  else
    REQUIRE(*container_problem(status));
  // One that is whole gives the same answer when only its own header tells its size.
  if (status != CONTAINER_DAMAGED)
    REQUIRE(container_find_ptx(container, SIZE_MAX, &trusted_text, &trusted_length) == status &&
            trusted_text == text && trusted_length == length);
  free(container);
  return status == CONTAINER_OK;
}

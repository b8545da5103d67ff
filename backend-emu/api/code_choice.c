#include "backend-emu/api/code_choice.h"

#include "backend-emu/api/device.h"
#include "backend-emu/api/report.h"

const void *image_container(const Image *image, size_t index) {
  const ImageWrapper *wrapper = image->wrapper;
  // After a device link, the main container is machine code, and each file's own has its PTX.
  if (image->from_nvcc && wrapper->version >= 2 && wrapper->linked && *wrapper->linked)
    return wrapper->linked[index];
  return index ? NULL : wrapper->code;
}

static size_t count_refused(const Image *images, int level) {
  size_t count = 0;
  Container container;
  ContainedPtx ptx;
  for (const Image *image = images; image; image = image->next)
    for (size_t i = 0; image_container(image, i); i++) {
      container_open(image_container(image, i), SIZE_MAX, &container);
      count += container_find_ptx(&container, level, &ptx) != CONTAINER_OK;
    }
  return count;
}

Card card_for_images(const Image *images) {
  Card best, candidate;
  if (card_named(&best)) return best;
  size_t fewest = SIZE_MAX;
  for (size_t i = 0; fewest && card_at(i, &candidate); i++) {
    size_t refused = count_refused(images, candidate.level);
    if (refused >= fewest) continue;
    fewest = refused;
    best = candidate;
  }
  return best;
}

bool code_choose(const void *bytes, size_t available, ContainedPtx *ptx, CodeProblem *problem) {
  Container container;
  container_open(bytes, available, &container);
  ContainerStatus status = container_find_ptx(&container, card_model.level, ptx);
  // Code may arrive after the card was chosen. If the user named none, it runs as on the first card
  // that can run it.
  Card other;
  if (status && !card_named(&other))
    for (size_t i = 0; status && card_at(i, &other); i++) {
      ContainerStatus there = container_find_ptx(&container, other.level, ptx);
      if (there != CONTAINER_FOR_OTHER_CARDS) status = there;
    }
  if (status && !problem->status) {
    problem->status = status;
    container_explain(&container, status, &card_model, &problem->explanation);
  }
  return !status;
}

cudaError_t code_refuse(const CodeProblem *problem) {
  // A real card refuses other cards' code too, so that error is the program's to handle.
  if (problem->status != CONTAINER_FOR_OTHER_CARDS)
    fail_for_unrun_kernel(cudaErrorNoKernelImageForDevice);
  return refuse(cudaErrorNoKernelImageForDevice, "%s", text_string(&problem->explanation));
}

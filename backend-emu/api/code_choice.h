// Matches the program's device code with the emulated card.
#ifndef CUEMU_API_CODE_CHOICE_H
#define CUEMU_API_CODE_CHOICE_H

#include "backend-emu/api/container.h"
#include "backend-emu/api/emu.h"
#include "runtime/image.h"

// Why there is no PTX to run. Zero-initialised, it is no problem.
typedef struct {
  ContainerStatus status;
  Text explanation;
} CodeProblem;

// An image has one container, or after a device link one for each file. Null past the last.
const void *image_container(const Image *image, size_t index);
// The card that CUEMU_DEVICE names, or else the first that runs the most of these images.
Card card_for_images(const Image *images);
// The PTX that the emulated card runs. On failure it fills in the problem, unless that holds one.
bool code_choose(const void *bytes, size_t available, ContainedPtx *ptx, CodeProblem *problem);
// Fails the current call for that reason.
cudaError_t code_refuse(const CodeProblem *problem);

#endif

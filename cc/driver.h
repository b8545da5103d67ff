// Carries out a command line: compiles each source, then links or archives the results.
#ifndef CUEMU_CC_DRIVER_H
#define CUEMU_CC_DRIVER_H

#include "cc/options.h"

// Returns the exit status.
int drive(const Options *options);

#endif

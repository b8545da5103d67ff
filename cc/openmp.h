// OpenMP in host code, on the clang route. Projects expect gcc's, which is always there; clang's is
// a package of its own.
#ifndef CUEMU_CC_OPENMP_H
#define CUEMU_CC_OPENMP_H

#include "cc/route.h"

// The same build, asking for the OpenMP library that this clang can use.
const Build *openmp_adapt(const Build *build, bool compiling);

// Adds flags that offer gcc's omp.h, should clang have none. False after a message.
bool openmp_offer_header(const Build *build, Words *flags);

#endif

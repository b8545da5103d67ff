// What build systems ask of nvcc before they use it, answered in the words that they search for.
#ifndef CUEMU_CC_PROBES_H
#define CUEMU_CC_PROBES_H

#include "cc/route.h"

// For --version.
extern const char version_text[];

// Whether this is the source that CMake compiles to learn who made the compiler.
bool is_identity_probe(const char *source);

// If CMake is asking where the toolkit's parts are, tells it. False after a message.
bool answer_probes(const Options *options);

#endif

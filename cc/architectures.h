// Which GPUs nvcc compiles for.
#ifndef CUEMU_CC_ARCHITECTURES_H
#define CUEMU_CC_ARCHITECTURES_H

#include "cc/options.h"

// nvcc's flags for the architectures asked for. Those too old for it are raised, and there is
// always PTX for the emulator. `native` is that of this machine's GPU, such as 90, or else 0.
Words architecture_flags(const Options *options, int native);

// Whether the flags depend on `native`, which is slow to find out.
bool architecture_is_open(const Options *options);
// The PTX that a build gets if it asks for none, such as 80.
int default_ptx_level(int native);

#endif

// What -arch, -code and -gencode ask for, as a list of codes; see support/targets.h.
#ifndef CUEMU_CC_ARCHITECTURES_H
#define CUEMU_CC_ARCHITECTURES_H

#include "cc/options.h"
#include "support/targets.h"

// Prints what is wrong and returns false if the options name no architecture of CUDA's, or ask for
// code that cannot be made. Those that CUDA 13 has retired are raised. `native` is the level of
// this machine's GPU, such as 90, or else 0. The first code's PTX is the one for -ptx and -E.
bool architectures_read(const Options *options, int native, Codes *codes);
// Whether the codes depend on `native`, which is slow to find out.
bool architecture_is_open(const Options *options);
// The PTX that a build gets if it asks for none, such as 80.
int default_ptx_level(int native);

// Such as 90a.
const char *architecture_name(Architecture architecture);
// The list as an identifier, to be left in the PTX.
const char *codes_name(const Codes *codes);
// The codes' sources, each once, as codes of PTX.
Codes codes_sources(const Codes *codes);

// nvcc's flags for these codes, and for the PTX behind each, which is what the emulator runs.
Words architecture_flags(const Codes *codes, int native);

#endif

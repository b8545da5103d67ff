// The command lines of the clang route, up to their input and output.
#ifndef CUEMU_CC_CLANG_FLAGS_H
#define CUEMU_CC_CLANG_FLAGS_H

#include "cc/route.h"
#include "support/targets.h"

// clang itself, kept away from any CUDA toolkit.
Words clang_command(const Build *build);
// Reads a source of any kind for the host.
Words clang_host_command(const Build *build, FileKind kind);
// Reads a .cu file for the device. Optimising is left to the next command.
Words clang_device_command(const Build *build, Architecture architecture);
// Prints the intermediate text of a source that includes nothing.
Words clang_sample_command(const Compiler *clang);
// Turns the device's intermediate text into PTX.
Words clang_ptx_command(const Build *build, Architecture architecture);

// What -Xcompiler and its like ask of the host compiler, in clang's spelling.
Words clang_host_flags(const Options *options);

#endif

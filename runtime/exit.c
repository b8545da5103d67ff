// An archive that cuemu-cc links, so that a program's own calls of _exit and _Exit conclude the
// run. The functions are hidden: every other library in the process still gets the C library's.
#include "runtime/exit.h"

#define HIDDEN __attribute__((visibility("hidden")))

HIDDEN _Noreturn void _exit(int status);
HIDDEN _Noreturn void _Exit(int status);

void _exit(int status) { __cuemuExit(status); }
void _Exit(int status) { __cuemuExit(status); }

// The compiled engine: hot kernels become C, and that a shared object. plan.h tells how.
#ifndef CUEMU_JIT_ENGINE_H
#define CUEMU_JIT_ENGINE_H

#include "backend-emu/exec/exec.h"

// For a launch, as CUEMU_ENGINE says; null to interpret.
const Engine *jit_engine(void);

#endif

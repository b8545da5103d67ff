// What NVIDIA's assembler would refuse in text that parses.
#ifndef CUEMU_IR_VALIDATE_H
#define CUEMU_IR_VALIDATE_H

#include "backend-emu/ptx/ptx.h"

// With the instruction's spelling, the target that it needs, and its module's.
#define NEEDS_NEWER_TARGET "'%s' needs sm_%u or later, and the code is for sm_%u"

// The target that an instruction needs, if that is newer than its module's; otherwise 0.
unsigned ir_lacking_target(const PtxInstruction *instruction);
// The same, but 0 for what may come from our headers. On every target, those use the instructions
// of sm_80 and all of bf16, where NVIDIA's fall back on others.
unsigned ir_refusing_target(const PtxInstruction *instruction);

// Looks for what spoils a whole module on a GPU. If it finds some, the module's `error` says what.
bool ir_validate(PtxModule *module);

#endif

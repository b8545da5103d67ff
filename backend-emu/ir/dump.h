// A lowered kernel as text, for developers. docs/architecture.md explains how to read it.
#ifndef CUEMU_IR_DUMP_H
#define CUEMU_IR_DUMP_H

#include "backend-emu/ir/ir.h"
#include "support/text.h"

// Appends remarks on an operation to its line.
typedef void IrAnnotate(const void *user, uint32_t position, Text *line);

// `annotate` may be null.
void ir_dump(const IrProgram *program, IrAnnotate *annotate, const void *user, Text *text);

#endif

// A planned kernel as C. The text holds numbers and our own words, and nothing from the PTX.
#ifndef CUEMU_JIT_SOURCE_H
#define CUEMU_JIT_SOURCE_H

#include "backend-emu/jit/plan.h"
#include "support/text.h"

#define EXPORTS_SYMBOL "cuemu_exports"

// Also gives the bytes of the tables that the code reads as it runs, which are to be aligned as
// rows are. Fails only for lack of memory.
bool write_source(const Plan *plan, Text *source, Text *tables);

#endif

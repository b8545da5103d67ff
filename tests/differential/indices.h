// What a random kernel is made of when it is to try the compiled engine's reasoning about indices.
// Such a kernel races and strays, so its results are compared between the engines, on one worker.
#ifndef CUEMU_TESTS_DIFFERENTIAL_INDICES_H
#define CUEMU_TESTS_DIFFERENTIAL_INDICES_H

#include "tests/differential/writer.h"

// These stand before the functions, and among the registers of each.
#define INDEX_ARRAYS ".shared .align 16 .b8 tile[592];\n.global .align 16 .b8 pool[1008];\n"
#define INDEX_REGISTERS ".reg .b32 %x, %y, %lane, %divisor, %u<4>;\n.reg .b64 %out;\n"

const unsigned *index_block_shape(Random *random);
// `totals` is how far %totals points into the results.
void emit_index_variables(Writer *w, bool in_kernel, unsigned totals);
void emit_index_statement(Writer *w);
void emit_index_condition(Writer *w, unsigned predicate, bool seldom);

#endif

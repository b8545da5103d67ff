// Vector forms of some SCALAR_MATH entries, from vector math libraries.
//
// Once an entry has such a form, that gives all of its results, even for a single lane. So the
// engines agree, and no result depends on the lanes beside it.
#ifndef CUEMU_ISA_MATH_VECTOR_H
#define CUEMU_ISA_MATH_VECTOR_H

#include "backend-emu/isa/operations.h"

// Looks for the libraries, the first time that it is called. Until then no entry has a vector form.
void math_vector_load(void);

bool math_has_vector_form(OperationId operation);

// The rest need an entry that has one. Rows hold the entry's type, and an entry of one operand
// ignores b. Idle lanes of the result may be overwritten.
void math_vector_rows(OperationId operation, void *result, const void *a, const void *b,
                      u32 active);
f64 math_vector_lane(OperationId operation, f64 a, f64 b);

#endif

// A pretended thread that has stopped at an instruction, so that the stepper's values can be read
// with no executor. Its memory is a few KiB in each space, and holds numbers, text and pointers.
#ifndef CUEMU_FUZZ_THREAD_H
#define CUEMU_FUZZ_THREAD_H

#include "tools/step/probe/evaluate.h"

// Returns false if the instruction is not in the user's code. The frame holds until the next call.
bool thread_stop_at(const PtxInstruction *instruction, SourceFrame *frame);
// Does with a value all that `print` would.
void thread_print(const SourceFrame *frame, SourceValue value);

#endif

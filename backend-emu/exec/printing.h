// printf in kernels. Text is formatted at once and kept; it is put in order when its block ends and
// again when its launch does, so that the order does not depend on the workers.
#ifndef CUEMU_EXEC_PRINTING_H
#define CUEMU_EXEC_PRINTING_H

#include "backend-emu/exec/state.h"

// Both return false after a fault.
bool device_printf(Warp *w, const Step *step, unsigned lane, uint64_t format, uint64_t arguments,
                   uint64_t *result);
bool read_string(Warp *w, const Step *step, unsigned lane, uint64_t address, size_t longest,
                 Text *to);

// Makes the text added since `start` a piece. Pieces of equal order keep their sequence.
void printed_add_piece(Printed *printed, uint64_t order, size_t start);
// Appends the pieces to a text in order, and frees them.
void printed_drain(Printed *printed, Text *to);

#endif

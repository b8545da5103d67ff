// The other file of inline_variables.cu and inline_variables_linked.cu.
#include "tickets.cuh"

static __global__ void take() { take_ticket(); }

void take_elsewhere() { take<<<1, 1>>>(); }

// flags: -rdc=true parts/tickets.cu
// With separate compilation, all files share one of each inline and template variable.
#include "inline_variables.cu"

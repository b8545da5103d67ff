// The names that users gave their kernels and variables.
#ifndef CUEMU_SUPPORT_DEMANGLE_H
#define CUEMU_SUPPORT_DEMANGLE_H

#include <stdbool.h>
#include <stddef.h>

enum { PLAIN_NAME_SIZE = 256 };

// Writes a symbol's name with its namespaces, but without parameters or template arguments; for a
// variable inside a function, the variable's name alone. Any other symbol is copied. Returns plain.
const char *demangle(const char *symbol, char plain[PLAIN_NAME_SIZE]);
// The whole declaration, for the caller to free; null if the symbol is not mangled or not
// understood. This loads the C++ library, so it is for the commands and the tools only.
char *demangle_declaration(const char *symbol);
// Whether a user's word means this kernel. Template arguments and namespaces may be left out.
bool names_kernel(const char *word, size_t length, const char *plain_name);

#endif

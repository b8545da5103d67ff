// Text with choices: "add<|.sat>.<s32|u32>" stands for four strings. Choices do not nest.
#ifndef CUEMU_TESTS_DIFFERENTIAL_PATTERN_H
#define CUEMU_TESTS_DIFFERENTIAL_PATTERN_H

#include <stddef.h>

unsigned pattern_count(const char *pattern);
// The first choice varies fastest.
void pattern_expand(const char *pattern, unsigned index, char *text, size_t capacity);

#endif

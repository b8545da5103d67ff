// The user's source files, each read once.
#ifndef CUEMU_STEP_SOURCES_H
#define CUEMU_STEP_SOURCES_H

#include "tools/step/common.h"

// Without its line end. Null if the file has no such line, or cannot be read.
const char *source_text(const char *path, uint32_t line);
uint32_t source_line_count(const char *path);

#endif

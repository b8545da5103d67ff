// The source files that steps and problems refer to.
#ifndef CUEMU_TOOLS_TRACE_SOURCES_H
#define CUEMU_TOOLS_TRACE_SOURCES_H

#include "support/json.h"

// Notes that a line is used, and returns its file's position in the list; -1 for a null path.
int source_use(const char *path, uint32_t line);
void sources_pack(Json *json);

#endif

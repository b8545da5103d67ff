// Which characters of a source file a replay may show: those of the device functions that ran, and
// the definitions of the macros that they use. Pages get shared, and host code may hold secrets.
//
// This reads brackets and directives, and does not parse C++. Where it is unsure it shows less.
#ifndef CUEMU_TOOLS_TRACE_EXCERPT_H
#define CUEMU_TOOLS_TRACE_EXCERPT_H

#include "support/text.h"

// Each array has an element for each character of the file.
typedef struct {
  size_t length;
  char *code, *directives; // the one or the other alone, with blanks for comments and within quotes
  bool *ran;               // its line did
  bool *is_hidden;         // in a branch of #if where nothing ran
  bool *is_shown;
} Excerpt;

// `ran` is by line, from 1. Returns false if there is no memory.
bool excerpt_functions(Excerpt *excerpt, const char *text, const bool *ran);
// Shows the definitions of macros that any of the excerpts uses. Adds to `conditional`, with a
// space after each, the names of those that an #if asks about.
void excerpt_macros(Excerpt *excerpts, unsigned count, Text *conditional);

#endif

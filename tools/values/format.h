// Types and values as C text. Each function appends.
#ifndef CUEMU_TOOLS_VALUES_FORMAT_H
#define CUEMU_TOOLS_VALUES_FORMAT_H

#include "tools/values/values.h"

// Zero-initialised, it is the usual form.
typedef struct {
  unsigned most_items; // numbers to show of an array or a struct before "..."; 0 for the default
  bool hexadecimal;
  // Returns whether it has written a pointer; if not, the address is written.
  bool (*pointer)(Text *text, const SourceFrame *frame, const DebugType *target, uint64_t address);
} ValueStyle;

// Such as "const float *" or "int[4][8]".
void format_type(Text *text, const DebugType *type);
// Bits as value_read gives them. A float has the fewest digits that tell it from its neighbours.
void format_scalar(Text *text, const DebugType *type, uint64_t bits);
// Such as "{x = 1, y = {0.5, 0 <16 times>}}". What cannot be read is said in angle brackets.
void format_value(Text *text, const SourceFrame *frame, SourceValue value, ValueStyle style);

#endif

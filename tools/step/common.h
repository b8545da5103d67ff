// Small things that both halves of the stepper use.
#ifndef CUEMU_STEP_COMMON_H
#define CUEMU_STEP_COMMON_H

#include <stdint.h>

#include "support/text.h"

// Marks in the dialogue's text, which become colours on a terminal and vanish elsewhere.
#define STYLE_OFF "\1"
#define STYLE_BOLD "\2"
#define STYLE_ACTIVE "\3"
#define STYLE_WAITING "\4"
#define STYLE_FAINT "\5"
#define STYLE_BAD "\6"
#define STYLE_ERROR STYLE_BAD "error:" STYLE_OFF " "

// Returns the pointer, unless it is null: a session cannot go on without memory.
void *must_have(void *allocated);

// Reads a whole decimal number that fits an int, and nothing else.
bool read_count(const char *text, uint32_t *count);

// Whether a name that the user typed means this one: namespaces and template arguments are
// optional.
bool name_matches(const char *typed, const char *full);
// Likewise for a path, whose folders are optional.
bool path_matches(const char *typed, const char *full);

static inline bool is_word_character(char c) {
  return (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' ||
         c == '$' || c & 0x80;
}

#endif

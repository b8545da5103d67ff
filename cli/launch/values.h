// Numbers and arrays of them, as the command line of `cuemu launch` writes them.
#ifndef CUEMU_LAUNCH_VALUES_H
#define CUEMU_LAUNCH_VALUES_H

#include "tools/compare/elements.h"

typedef struct {
  ElementType type;
  size_t count;
  unsigned char *bytes;
} Values;

static inline size_t values_size(const Values *values) {
  return values->count * type_info[values->type].size;
}

// How files of numbers are to be read.
typedef struct {
  bool column_major, decimal_comma;
} FileOptions;

// number.c
bool is_number(const char *text);
// Returns null, or why the type cannot hold it, in words that follow the number.
const char *number_read(const char *text, ElementType type, unsigned char *bytes);
// Short, and reads back as the same value.
const char *number_text(ElementType type, const unsigned char *bytes, char text[VALUE_TEXT_SIZE]);

// These two return false after a message.
// values.c: TYPE[N], TYPE[N]=..., TYPE=... or TYPE@FILE. `subject` names it in messages.
bool values_parse(const char *word, const char *subject, FileOptions options, Values *values);
// number_file.c: the type is set already.
bool values_read_file(const char *path, FileOptions options, Values *values);

#endif

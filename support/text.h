// A growing string. A failed allocation is remembered, so that callers check once, at the end.
#ifndef CUEMU_SUPPORT_TEXT_H
#define CUEMU_SUPPORT_TEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// Zero-initialised, it is the empty string.
typedef struct {
  char *bytes;
  size_t length, capacity;
  bool failed;
} Text;

void text_append(Text *text, const char *bytes, size_t length);
void text_add(Text *text, const char *string);
void text_printf(Text *text, const char *format, ...) PRINTF_LIKE(2);
void text_vprintf(Text *text, const char *format, va_list arguments);

// Never null, and ends in a NUL.
const char *text_string(const Text *text);
void text_free(Text *text);

static inline bool starts_with(const char *string, const char *start) {
  return strncmp(string, start, strlen(start)) == 0;
}

#endif

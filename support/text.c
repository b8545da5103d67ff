#include "support/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/c_locale.h"

static bool make_room(Text *text, size_t extra) {
  if (text->failed) return false;
  if (text->length + extra < text->capacity) return true;
  size_t capacity = 2 * text->capacity + extra + 64;
  char *bytes = realloc(text->bytes, capacity);
  if (!bytes) {
    text->failed = true;
    return false;
  }
  text->bytes = bytes;
  text->capacity = capacity;
  return true;
}

void text_append(Text *text, const char *bytes, size_t length) {
  if (!make_room(text, length)) return;
  if (length) memcpy(text->bytes + text->length, bytes, length);
  text->length += length;
  text->bytes[text->length] = '\0';
}

void text_add(Text *text, const char *string) { text_append(text, string, strlen(string)); }

static void add_formatted(Text *text, const char *format, va_list arguments) {
  va_list measured;
  va_copy(measured, arguments);
  int length = vsnprintf(NULL, 0, format, measured);
  va_end(measured);
  if (length < 0 || !make_room(text, (size_t)length)) return;
  vsnprintf(text->bytes + text->length, (size_t)length + 1, format, arguments);
  text->length += (size_t)length;
}

void text_vprintf(Text *text, const char *format, va_list arguments) {
  locale_t programs = use_c_locale();
  add_formatted(text, format, arguments);
  uselocale(programs);
}

void text_printf(Text *text, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  text_vprintf(text, format, arguments);
  va_end(arguments);
}

const char *text_string(const Text *text) { return text->bytes ? text->bytes : ""; }

void text_free(Text *text) {
  free(text->bytes);
  *text = (Text){0};
}

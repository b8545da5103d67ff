// Writes JSON. Each call adds one value: under `key` in an object; with a null key in an
// array or at the top. Whatever bytes a string holds, the result is valid JSON in UTF-8, and safe
// inside an HTML script element.
#ifndef CUEMU_SUPPORT_JSON_H
#define CUEMU_SUPPORT_JSON_H

#include <stdint.h>

#include "support/text.h"

// Zero-initialise it; free its text afterwards.
typedef struct {
  Text text;
  bool indents; // for people to read; otherwise it is all one line
  unsigned depth;
  bool needs_comma;
} Json;

void json_begin_object(Json *json, const char *key);
void json_end_object(Json *json);
void json_begin_array(Json *json, const char *key);
void json_end_array(Json *json);

// A null string is written as null.
void json_string(Json *json, const char *key, const char *value);
void json_integer(Json *json, const char *key, int64_t value);
// Each is an item of the array that is open.
void json_integers(Json *json, const int64_t *values, size_t count);
#define JSON_INTEGERS(json, ...)                                                                   \
  json_integers(json, (const int64_t[]){__VA_ARGS__}, COUNT_OF(((int64_t[]){__VA_ARGS__})))
void json_boolean(Json *json, const char *key, bool value);
void json_triple(Json *json, const char *key, const uint32_t values[3]);
// Adds the values that were gathered in `items` as one array, and empties that.
void json_array_of(Json *json, const char *key, Json *items);
// Adds the text as a string, and frees it.
void json_take_text(Json *json, const char *key, Text *text);

#endif

// Writes indented JSON. Each call adds one value: under `key` in an object; with a null key in an
// array or at the top. Whatever bytes a string holds, the result is valid JSON in UTF-8, and safe
// inside an HTML script element.
#ifndef CUEMU_SUPPORT_JSON_H
#define CUEMU_SUPPORT_JSON_H

#include <stdint.h>

#include "support/text.h"

// Zero-initialise it; free its text afterwards.
typedef struct {
  Text text;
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
void json_boolean(Json *json, const char *key, bool value);
void json_triple(Json *json, const char *key, const uint32_t values[3]);

#endif

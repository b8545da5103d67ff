// The JSON writer.
#include "support/json.h"

#include <inttypes.h>

#include "support/utf8.h"

static void add_quoted(Text *text, const char *string) {
  text_add(text, "\"");
  while (*string) {
    unsigned char byte = (unsigned char)*string;
    size_t length = utf8_length(string);
    if (byte == '"' || byte == '\\')
      text_printf(text, "\\%c", byte);
    else if (byte < ' ' || byte == '<')
      text_printf(text, "\\u%04x", byte);
    else if (length)
      text_append(text, string, length);
    else
      text_add(text, "\\ufffd");
    string += length ? length : 1;
  }
  text_add(text, "\"");
}

static void new_line(Json *json) {
  if (json->indents) text_printf(&json->text, "\n%*s", 2 * (int)json->depth, "");
}

static void start_value(Json *json, const char *key) {
  if (json->needs_comma) text_add(&json->text, ",");
  if (json->depth) new_line(json);
  if (key) {
    add_quoted(&json->text, key);
    text_add(&json->text, ": ");
  }
  json->needs_comma = true;
}

static void begin(Json *json, const char *key, const char *bracket) {
  start_value(json, key);
  text_add(&json->text, bracket);
  json->depth++;
  json->needs_comma = false;
}

static void end(Json *json, const char *bracket) {
  json->depth--;
  if (json->needs_comma) new_line(json);
  text_add(&json->text, bracket);
  if (!json->depth) new_line(json);
  json->needs_comma = true;
}

void json_begin_object(Json *json, const char *key) { begin(json, key, "{"); }
void json_end_object(Json *json) { end(json, "}"); }
void json_begin_array(Json *json, const char *key) { begin(json, key, "["); }
void json_end_array(Json *json) { end(json, "]"); }

void json_string(Json *json, const char *key, const char *value) {
  start_value(json, key);
  if (value)
    add_quoted(&json->text, value);
  else
    text_add(&json->text, "null");
}

void json_integer(Json *json, const char *key, int64_t value) {
  start_value(json, key);
  text_printf(&json->text, "%" PRId64, value);
}

void json_integers(Json *json, const int64_t *values, size_t count) {
  for (size_t i = 0; i < count; i++) json_integer(json, NULL, values[i]);
}

void json_boolean(Json *json, const char *key, bool value) {
  start_value(json, key);
  text_add(&json->text, value ? "true" : "false");
}

void json_triple(Json *json, const char *key, const uint32_t values[3]) {
  json_begin_array(json, key);
  for (unsigned i = 0; i < 3; i++) json_integer(json, NULL, values[i]);
  json_end_array(json);
}

void json_array_of(Json *json, const char *key, Json *items) {
  json_begin_array(json, key);
  text_append(&json->text, text_string(&items->text), items->text.length);
  json->text.failed |= items->text.failed;
  json_end_array(json);
  text_free(&items->text);
  *items = (Json){0};
}

void json_take_text(Json *json, const char *key, Text *text) {
  json_string(json, key, text_string(text));
  json->text.failed |= text->failed;
  text_free(text);
}

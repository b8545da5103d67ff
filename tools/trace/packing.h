// Compact JSON, for the bulk of a recording. These add to a Json whose depth stays 0, where
// support/json.h writes neither line breaks nor indentation.
#ifndef CUEMU_TOOLS_TRACE_PACKING_H
#define CUEMU_TOOLS_TRACE_PACKING_H

#include "support/json.h"

// `bracket` is "[" or "{". The key, which may be null, is one of ours and needs no escapes.
void pack_open(Json *json, const char *key, const char *bracket);
void pack_close(Json *json, const char *bracket);
void pack_integers(Json *json, const int64_t *values, size_t count);
#define PACK_INTEGERS(json, ...)                                                                   \
  pack_integers(json, (const int64_t[]){__VA_ARGS__}, COUNT_OF(((int64_t[]){__VA_ARGS__})))
void pack_triple(Json *json, const char *key, const uint32_t values[3]);
// Adds the items that were gathered in `items` as one array, and empties that.
void pack_list(Json *json, const char *key, Json *items);
// Frees the text, having added it as a string.
void pack_text(Json *json, const char *key, Text *text);

// A value for each of some lanes, as an array. A value is a whole number, a string or null, and
// [first, difference, count] stands for a run of them.
typedef struct {
  Json *json;
  Text text; // of the run, unless it is one of numbers
  enum { RUN_OF_NUMBERS, RUN_OF_TEXTS, RUN_OF_NULLS } kind;
  int64_t first, difference, count;
} Series;

Series series_begin(Json *json);
void series_add_number(Series *series, int64_t number);
void series_add_text(Series *series, const char *text);
void series_end(Series *series);

#endif

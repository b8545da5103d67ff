// A file is read when it is first used, since the program may change or remove it later. The page
// gets only the lines that it can show, and the macros that it can put into arithmetic.
#include "tools/trace/sources.h"

#include <stdlib.h>
#include <string.h>

#include "support/files.h"
#include "tools/trace/packing.h"
#include "tools/watch/sources.h"
#include "tools/watch/tool.h"

enum { MOST_SOURCES = 256, LINES_AROUND = 12, LONGEST_LINE = 400, MOST_BYTES = 1 << 20 };

typedef struct {
  char *path;
  bool is_newer; // than the program, if that was built already
  uint32_t line_count;
  bool *is_wanted; // by line; null if the file cannot be read
} Source;

static Source sources[MOST_SOURCES];
static int source_count;

static void read_source(Source *source) {
  if (!(source->line_count = source_line_count(source->path))) return;
  const char *built = tool_option("built");
  struct stat status;
  source->is_newer =
      built && stat(source->path, &status) == 0 && status.st_mtime > strtoll(built, NULL, 10);
  source->is_wanted = calloc((size_t)source->line_count + 1, sizeof(bool));
}

int source_use(const char *path, uint32_t line) {
  if (!path) return -1;
  int position = 0;
  while (position < source_count && strcmp(sources[position].path, path) != 0) position++;
  if (position == MOST_SOURCES) return -1;
  Source *source = &sources[position];
  if (position == source_count) {
    source->path = strdup(path);
    if (!source->path) return -1;
    source_count++;
    read_source(source);
  }
  uint32_t near = line > LINES_AROUND ? line - LINES_AROUND : 1;
  for (; source->is_wanted && near <= source->line_count && near <= (uint64_t)line + LINES_AROUND;
       near++)
    source->is_wanted[near] = true;
  return position;
}

// An object from line numbers to text.
static void pack_lines(Json *json, const Source *source, size_t end_at) {
  pack_open(json, "lines", "{");
  for (uint32_t number = 1; number <= source->line_count && json->text.length < end_at; number++) {
    const char *line = source_text(source->path, number);
    size_t shown = strlen(line);
    if (source->is_wanted[number] || line[strspn(line, " \t")] == '#') {
      Text key = {0}, text = {0};
      text_printf(&key, "%u", number);
      text_append(&text, line, shown < LONGEST_LINE ? shown : LONGEST_LINE);
      if (shown > LONGEST_LINE) text_add(&text, " [the rest of this long line is left out]");
      pack_text(json, text_string(&key), &text);
      text_free(&key);
    }
  }
  pack_close(json, "}");
}

void sources_pack(Json *json) {
  size_t end_at = json->text.length + MOST_BYTES;
  pack_open(json, "sources", "[");
  for (int i = 0; i < source_count; i++) {
    pack_open(json, NULL, "{");
    // The folders would only tell the page's readers about its author's machine.
    json_string(json, "name", path_name(sources[i].path));
    if (sources[i].is_wanted) pack_lines(json, &sources[i], end_at);
    json_boolean(json, "isNewer", sources[i].is_newer);
    json_boolean(json, "isCut", json->text.length >= end_at);
    pack_close(json, "}");
  }
  pack_close(json, "]");
}

#include "tools/step/sources.h"

#include <stdlib.h>
#include <string.h>

#include "support/files.h"
#include "support/text_file.h"

typedef struct Source {
  char *path;
  Text contents;
  char **lines;
  uint32_t line_count;
  struct Source *next;
} Source;

static void split_lines(Source *source) {
  char *text = source->contents.bytes, *end = text + source->contents.length;
  size_t most = 1;
  for (const char *at = text; at < end; at++) most += *at == '\n';
  source->lines = must_have(calloc(most, sizeof *source->lines));
  for (char *at = text; at < end; *at++ = '\0') {
    source->lines[source->line_count++] = at;
    for (; at < end && *at != '\n'; at++)
      if ((unsigned char)*at < ' ' && *at != '\t') *at = *at == '\r' && at[1] == '\n' ? '\0' : '?';
  }
}

static const Source *source_at(const char *path) {
  static Source *sources;
  for (const Source *source = sources; source; source = source->next)
    if (strcmp(source->path, path) == 0) return source;
  Source *source = must_have(calloc(1, sizeof *source));
  source->path = must_have(strdup(path));
  if (is_file(path) && text_file_read(path, &source->contents) && source->contents.length)
    split_lines(source);
  source->next = sources;
  return sources = source;
}

const char *source_text(const char *path, uint32_t line) {
  const Source *source = source_at(path);
  return line && line <= source->line_count ? source->lines[line - 1] : NULL;
}

uint32_t source_line_count(const char *path) { return source_at(path)->line_count; }

// Counts and spells out the strings that a pattern stands for.
#include "tests/differential/pattern.h"

#include <assert.h>
#include <string.h>

static unsigned alternatives(const char *choice) {
  unsigned count = 1;
  for (; *choice != '>'; choice++) count += *choice == '|';
  return count;
}

unsigned pattern_count(const char *pattern) {
  unsigned count = 1;
  while ((pattern = strchr(pattern, '<'))) count *= alternatives(++pattern);
  return count;
}

void pattern_expand(const char *pattern, unsigned index, char *text, size_t capacity) {
  size_t used = 0;
  for (; *pattern; pattern++) {
    const char *piece = pattern;
    size_t length = 1;
    if (*pattern == '<') {
      unsigned count = alternatives(++piece);
      for (unsigned skipped = 0; skipped < index % count; skipped++)
        piece += strcspn(piece, "|") + 1;
      index /= count;
      length = strcspn(piece, "|>");
      pattern += strcspn(pattern, ">");
    }
    assert(used + length < capacity);
    memcpy(text + used, piece, length);
    used += length;
  }
  text[used] = '\0';
}

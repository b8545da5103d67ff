#include "support/ignore.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

#include "support/demangle.h"

bool ignore_next_item(const char **list, const char *prefix, IgnoreItem item) {
  size_t skipped = strlen(prefix);
  while (*list && **list) {
    const char *start = *list;
    size_t length = strcspn(start, ",");
    *list += length + (start[length] == ',');
    if (length <= skipped || strncmp(start, prefix, skipped) != 0) continue;
    snprintf(item, sizeof(IgnoreItem), "%.*s", (int)(length - skipped), start + skipped);
    return true;
  }
  return false;
}

bool ignores_word(const char *list, const char *word) {
  for (IgnoreItem item; ignore_next_item(&list, "", item);)
    if (strcmp(item, word) == 0) return true;
  return false;
}

bool ignores_file(const char *list, const char *path) {
  for (IgnoreItem pattern; path && ignore_next_item(&list, "file:", pattern);)
    for (const char *tail = path; *tail; tail++)
      if ((tail == path || tail[-1] == '/') && fnmatch(pattern, tail, 0) == 0) return true;
  return false;
}

bool ignores_kernel(const char *list, const char *plain_name) {
  for (IgnoreItem name; plain_name && ignore_next_item(&list, "kernel:", name);)
    if (names_kernel(name, strlen(name), plain_name)) return true;
  return false;
}

#include "tools/check/kinds.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

#include "support/message.h"
#include "tools/watch/selection.h"

const KindInfo kind_info[FINDING_KIND_COUNT] = {
#define KIND(NAME, name, meaning) {name, meaning},
#include "tools/check/kinds.def"
#undef KIND
};

typedef char Item[1024];

// Finds the next item that starts with the prefix, and gives the rest of it.
static bool next_item(const char **list, const char *prefix, Item item) {
  size_t skipped = strlen(prefix);
  while (*list && **list) {
    const char *start = *list;
    size_t length = strcspn(start, ",");
    *list += length + (start[length] == ',');
    if (length <= skipped || strncmp(start, prefix, skipped) != 0) continue;
    snprintf(item, sizeof(Item), "%.*s", (int)(length - skipped), start + skipped);
    return true;
  }
  return false;
}

static bool is_valid_item(const char *item) {
  for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++)
    if (strcmp(item, kind_info[kind].name) == 0) return true;
  return strncmp(item, "file:", 5) == 0 || strncmp(item, "kernel:", 7) == 0;
}

bool ignore_list_is_valid(const char *list) {
  for (Item item; next_item(&list, "", item);) {
    if (is_valid_item(item)) continue;
    Text kinds = {0};
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++)
      text_printf(&kinds, ", %s", kind_info[kind].name);
    message(MESSAGE_ERROR, "cannot ignore '%s': the choices are file:NAME, kernel:NAME%s", item,
            text_string(&kinds));
    text_free(&kinds);
    return false;
  }
  return true;
}

bool ignores_kind(const char *list, FindingKind kind) {
  for (Item item; next_item(&list, "", item);)
    if (strcmp(item, kind_info[kind].name) == 0) return true;
  return false;
}

// The leading folders may be left out.
bool ignores_file(const char *list, const char *path) {
  for (Item pattern; path && next_item(&list, "file:", pattern);)
    for (const char *tail = path; *tail; tail++)
      if ((tail == path || tail[-1] == '/') && fnmatch(pattern, tail, 0) == 0) return true;
  return false;
}

bool ignores_kernel(const char *list, const char *plain_name) {
  for (Item name; plain_name && next_item(&list, "kernel:", name);)
    if (selection_has_kernel(&(Selection){.kernels = name}, plain_name, plain_name)) return true;
  return false;
}

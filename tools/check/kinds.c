#include "tools/check/kinds.h"

#include <string.h>

#include "support/message.h"

const KindInfo kind_info[FINDING_KIND_COUNT] = {
#define KIND(NAME, name, meaning) {name, meaning},
#include "tools/check/kinds.def"
#undef KIND
};

static bool is_valid_item(const char *item) {
  for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++)
    if (strcmp(item, kind_info[kind].name) == 0) return true;
  return strncmp(item, "file:", 5) == 0 || strncmp(item, "kernel:", 7) == 0;
}

bool ignore_list_is_valid(const char *list) {
  for (IgnoreItem item; ignore_next_item(&list, "", item);) {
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
  return ignores_word(list, kind_info[kind].name);
}

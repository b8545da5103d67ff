// The kinds of finding, and the list of findings to ignore. The command uses this too.
#ifndef CUEMU_TOOLS_CHECK_KINDS_H
#define CUEMU_TOOLS_CHECK_KINDS_H

#include "support/ignore.h"

typedef enum {
#define KIND(NAME, name, meaning) FOUND_##NAME,
#include "tools/check/kinds.def"
#undef KIND
  FINDING_KIND_COUNT
} FindingKind;

typedef struct {
  const char *name, *meaning;
} KindInfo;

extern const KindInfo kind_info[FINDING_KIND_COUNT];

// A list is as CUEMU_IGNORE has it, or null. The first prints what is wrong with it.
bool ignore_list_is_valid(const char *list);
bool ignores_kind(const char *list, FindingKind kind);

#endif

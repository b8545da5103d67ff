// The search for a C compiler.
#include "backend-emu/jit/compiler.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/files.h"
#include "support/path_search.h"
#include "support/settings.h"

#include "config.h"

enum { NEWEST_CLANG = 30, OLDEST_CLANG = 14 };

static const char *const usual_names[] = {"cc", "gcc", "clang"};

static bool try_name(const char *name, Text *path) {
  // The program may have changed its folder since a relative name was given.
  Text sought = {0};
  if (strchr(name, '/'))
    path_anchor(name, &sought);
  else
    text_add(&sought, name);
  PathSearch programs = path_search(text_string(&sought));
  const char *found = sought.failed ? NULL : path_search_next(&programs);
  if (found) path_anchor(found, path);
  text_free(&sought);
  return found && !path->failed;
}

static bool search(Text *path) {
  for (size_t i = 0; i < COUNT_OF(usual_names); i++)
    if (try_name(usual_names[i], path)) return true;
  for (int major = NEWEST_CLANG; major >= OLDEST_CLANG; major--) {
    char name[32];
    snprintf(name, sizeof name, "clang-%d", major);
    if (try_name(name, path)) return true;
  }
  return try_name(BUILDING_CC, path);
}

bool c_compiler_find(Text *path, Text *why_not) {
  const char *named = setting_text(SETTING_JIT_CC);
  const char *variable = setting_info[SETTING_JIT_CC].variable;
  if (named ? try_name(named, path) : search(path)) return true;
  if (named)
    text_printf(why_not, "%s is '%s', and there is no such program", variable, named);
  else
    text_printf(why_not, "no C compiler was found; install gcc or clang, or set %s", variable);
  return false;
}

#include "support/path_search.h"

#include <stdio.h>
#include <stdlib.h>

#include "support/files.h"

PathSearch path_search(const char *name) {
  const char *folders = getenv("PATH");
  return (PathSearch){.name = name, .folders = folders ? folders : "/usr/bin:/bin"};
}

const char *path_search_next(PathSearch *search) {
  if (search->folders && strchr(search->name, '/')) {
    search->folders = NULL;
    return is_program(search->name) ? search->name : NULL;
  }
  while (search->folders) {
    const char *folder = search->folders;
    int length = (int)strcspn(folder, ":");
    search->folders = folder[length] ? folder + length + 1 : NULL;
    // The process may have changed its folder since PATH was set.
    bool is_relative = *folder != '/';
    int needed = snprintf(search->path, sizeof search->path, "%s%s%.*s/%s",
                          is_relative ? path_starting_folder() : "", is_relative ? "/" : "", length,
                          folder, search->name);
    if (length && needed < (int)sizeof search->path && is_program(search->path))
      return search->path;
  }
  return NULL;
}

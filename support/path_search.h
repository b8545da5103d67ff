// Finds programs as a shell does, in the folders of PATH.
#ifndef CUEMU_SUPPORT_PATH_SEARCH_H
#define CUEMU_SUPPORT_PATH_SEARCH_H

#include <limits.h>

typedef struct {
  const char *name;
  const char *folders; // those that are left; null after the last
  char path[PATH_MAX];
} PathSearch;

// A name with a slash is not looked up: it is the only candidate.
PathSearch path_search(const char *name);
// The next program of that name, or null. The string lasts until the next call.
const char *path_search_next(PathSearch *search);

#endif

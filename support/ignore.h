// The list of CUEMU_IGNORE: kinds of finding, file:NAME and kernel:NAME, with commas between.
// A null list is empty.
#ifndef CUEMU_SUPPORT_IGNORE_H
#define CUEMU_SUPPORT_IGNORE_H

#include <stdbool.h>

typedef char IgnoreItem[1024];

// Finds the next item that starts with the prefix, and gives the rest of it.
bool ignore_next_item(const char **list, const char *prefix, IgnoreItem item);

bool ignores_word(const char *list, const char *word);
// The leading folders may be left out of a pattern. A null path or name is never ignored.
bool ignores_file(const char *list, const char *path);
bool ignores_kernel(const char *list, const char *plain_name);

#endif

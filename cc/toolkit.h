// Keeps an installed CUDA toolkit out of the clang route. Makefiles name its folders as a matter
// of course, but our headers and library stand in for it, and the two do not mix.
#ifndef CUEMU_CC_TOOLKIT_H
#define CUEMU_CC_TOOLKIT_H

#include "cc/strings.h"

Words without_toolkit(const Words *folders);

typedef bool FolderTest(const char *folder);
bool is_part_of_toolkit(const char *folder);
// Takes folders out of the compiler's search paths in the environment.
void hide_in_environment(FolderTest *is_unwanted);

// Whether the folder has a toolkit's headers, alone or among others; and if so, whether a file or
// folder in it is the toolkit's.
bool holds_toolkit_headers(const char *folder);
bool is_toolkit_entry(const char *folder, const char *name);
// For a header at any path.
bool is_toolkit_file(const char *path);

// By the name after #include or -l.
bool is_toolkit_header(const char *name);
bool is_toolkit_library(const char *name);

#endif

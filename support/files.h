// Whole files and folders. A function that returns false leaves the cause in errno.
#ifndef CUEMU_SUPPORT_FILES_H
#define CUEMU_SUPPORT_FILES_H

#include <stdint.h>
#include <sys/stat.h>

#include "support/text.h"

// Appends the file's bytes. One that is too large, or has no end, gives EFBIG.
bool file_read(const char *path, Text *contents);
bool file_read_at_most(const char *path, uint64_t most, Text *contents);
// A file that is left incomplete is removed, or make would take it for up to date.
bool file_write(const char *path, const void *bytes, size_t length);
// Readers see the old file or the whole new one. Only the user can read the new one.
bool file_replace(const char *path, const void *bytes, size_t length);
// The same for a file that the user asked for: it gets the usual permissions, a link to it stays a
// link, and a device or pipe, such as /dev/stdout, is simply written.
// Unlike the rest, it prints why it failed, which may be that the text ran out of memory.
bool file_deliver(const char *path, const Text *text);

bool is_file(const char *path);
bool is_program(const char *path);
// When the contents or attributes last changed, in nanoseconds since 1970.
uint64_t file_change_time(const struct stat *status);

// Makes the missing parents too. Only the user can enter those that it makes.
bool folder_make(const char *path);
// Makes a private folder with a fresh name in `parent`, or in TMPDIR if that is null.
bool folder_make_temporary(const char *parent, Text *path);
// Removes a file, or a folder with all that it holds. Links are not followed.
void remove_tree(const char *path);

// The folder that was current when this program or library was loaded: the process may have moved.
const char *path_starting_folder(void);
// Appends the path, made absolute from there.
void path_anchor(const char *path, Text *anchored);
// What follows the last slash.
const char *path_name(const char *path);
// The name's last dot and what follows; empty if there is none.
const char *path_suffix(const char *path);

#endif

// Where the rest of cuemu lies, worked out from where this command does: in a build tree, or
// installed, even if the installation has been moved since.
#ifndef CUEMU_CC_LAYOUT_H
#define CUEMU_CC_LAYOUT_H

// All paths are absolute.
typedef struct {
  const char *driver; // cuemu-cc
  const char *include_folder, *main_header;
  const char *library_folder, *library;
} Layout;

extern Layout layout;

// Fills `layout`, given argv[0].
void layout_find(const char *invoked_as);

// Looks on PATH unless the name has a slash. Null if there is no such program.
const char *find_program(const char *name);

// A function of libcuemu, which is loaded on first use; null, with a message, if that fails. The
// commands do not link the library, so that they start fast, and `doctor` runs even without it.
void *library_function(const char *name);
#define LIBRARY_FUNCTION(name) ((__typeof__(&(name)))library_function(#name))

#endif

// What the targets and both drivers share.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/files.h"
#include "tests/fuzz/fuzz.h"

const Target *target_named(const char *name) {
  static const Target targets[] = {
#define TARGET(name, mutants) {#name, fuzz_##name, mutants},
#include "tests/fuzz/targets.def"
#undef TARGET
  };
  for (size_t i = 0; i < COUNT_OF(targets); i++)
    if (strcmp(name, targets[i].name) == 0) return &targets[i];
  printf("there is no target '%s'; tests/fuzz/targets.def lists them\n", name);
  exit(EXIT_FAILURE);
}

// The copy is of the exact size, so that a sanitizer sees a read past its end.
bool target_run(const Target *target, const void *bytes, size_t size) {
  char *copy = calloc(size + 1, 1);
  REQUIRE(copy);
  if (size) memcpy(copy, bytes, size);
  bool accepted = target->fuzz(copy, size);
  free(copy);
  return accepted;
}

const char *fuzz_path(const char *name) {
  static Text path;
  const char *root = getenv("srcdir");
  text_free(&path);
  text_printf(&path, "%s/tests/fuzz/%s", root ? root : ".", name);
  return text_string(&path);
}

static Text folder;

static void remove_folder(void) { remove_tree(text_string(&folder)); }

const char *fuzz_file(unsigned which, const void *bytes, size_t size) {
  static Text paths[2];
  if (!folder.length) {
    REQUIRE(folder_make_temporary(NULL, &folder));
    atexit(remove_folder);
  }
  if (!paths[which].length) text_printf(&paths[which], "%s/%u", text_string(&folder), which);
  const char *path = text_string(&paths[which]);
  // Some file systems write a file to the disk at once if it was truncated.
  remove(path);
  REQUIRE(file_write(path, bytes, size));
  return path;
}

// stderr is full of the parsers' own messages, so the drivers close it.
void fuzz_fail(const char *file, int line, const char *promise) {
  printf("%s:%d: error: this does not hold: %s\n", file, line, promise);
  fflush(stdout);
  abort();
}

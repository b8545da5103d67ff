// The command's temporary folder.
#include "cc/scratch.h"

#include <errno.h>
#include <stdlib.h>

#include "cc/strings.h"
#include "support/files.h"
#include "support/message.h"
#include "support/process.h"

static const char *folder;

const char *scratch_folder(void) {
  if (folder) return folder;
  process_defer_signals();
  Text path = {0};
  if (!folder_make_temporary(NULL, &path)) {
    message(MESSAGE_ERROR, "cannot make a temporary folder in %s: %s; set TMPDIR to another place",
            path_folder(text_string(&path)), strerror(errno));
    text_free(&path);
    exit(EXIT_BUILD_FAILED);
  }
  const char *made = string_take(&path), *resolved = path_resolve(made);
  folder = resolved ? resolved : made;
  atexit(scratch_remove);
  return folder;
}

const char *scratch_file(const char *name) {
  static unsigned count;
  return string_printf("%s/%u-%s", scratch_folder(), ++count, name);
}

bool scratch_holds(const char *path) { return folder && starts_with(path, folder); }

void scratch_remove(void) {
  if (folder) remove_tree(folder);
  folder = NULL;
  process_resume_signals();
}

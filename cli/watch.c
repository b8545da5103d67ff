// Hands a tool its options, in variables that the module reads.
#include "cli/watch.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "cc/layout.h"
#include "cc/overwrite.h"
#include "cc/scratch.h"
#include "cli/arguments.h"
#include "runtime/hook.h"
#include "support/files.h"
#include "support/message.h"
#include "support/settings.h"
#include "tools/watch/options.h"
#include "tools/watch/selection.h"

void watch_pass(const char *name, const char *value) {
  const char *variable = string_printf(WATCH_OPTION_PREFIX "%s", name);
  if (value)
    setenv(variable, value, true);
  else
    unsetenv(variable);
}

void watch_load(const char *tool) {
  watch_pass("tool", tool);
  setenv(TOOL_VARIABLE, string_printf("%s/" WATCH_MODULE, layout.library_folder), true);
}

static bool can_write(const char *path) {
  struct stat status;
  if (stat(path, &status) != 0) return errno == ENOENT && access(path_folder(path), W_OK) == 0;
  errno = EISDIR;
  return !S_ISDIR(status.st_mode) && access(path, W_OK) == 0;
}

// A slip such as `--json a.cu b.cu` must not cost the user a source.
static bool is_source(const char *path) {
  return is_listed(path_suffix(path), ".cu .cuh .c .cc .cpp .cxx .c++ .C .h .hh .hpp .ptx") &&
         is_file(path);
}

bool watch_can_report_to(const char *path) {
  overwrite_declare(path);
  if (path && is_source(path)) {
    message(MESSAGE_ERROR, "%s is a source file, so the report does not replace it", path);
    return false;
  }
  if (path && !can_write(path)) {
    message(MESSAGE_ERROR, "cannot write %s: %s", path, strerror(errno));
    return false;
  }
  return true;
}

bool watch_pass_output(const char *name, const char *path) {
  if (!watch_can_report_to(path)) return false;
  watch_pass(name, path && *path != '/' ? string_printf("%s/%s", path_resolve("."), path) : path);
  return true;
}

int watch_prepare(const char *tool, BuildStyle style, Words *words, Request *request) {
  Selection selection = {0};
  if (!take_option(words, "kernel", &selection.kernels) ||
      !take_option(words, "launch", &selection.launch_text) ||
      !take_option(words, "blocks", &selection.block_text) || !selection_parse(&selection))
    return EXIT_USAGE;
  int status = request_parse(words, request);
  if (status) return status;
  if (style == BUILD_AS_WRITTEN && !request->prebuilt) words_add(&request->build, "-G");
  watch_load(tool);
  watch_pass("loaded", NULL);
  watch_pass("kernel", selection.kernels);
  watch_pass("launch", selection.launch_text);
  watch_pass("blocks", selection.block_text);
  setenv(setting_info[SETTING_BACKEND].variable, "emu", true);
  return EXIT_SUCCESS;
}

int watch_run(const char *program, const Request *request, bool *unwatched) {
  const char *sign = scratch_file("loaded");
  watch_pass("loaded", sign);
  int status = program_run(program, &request->arguments, NULL, NULL);
  *unwatched = status != -1 && !is_file(sign);
  if (*unwatched && request->prebuilt)
    message(MESSAGE_WARNING, "%s made no CUDA call through cuemu: was it built by cuemu-cc?",
            request->name);
  return status;
}

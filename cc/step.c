// Runs the tools of a build and moves their files.
#include "cc/step.h"

#include <errno.h>
#include <stdio.h>
#include <sys/wait.h>

#include "cc/scratch.h"
#include "support/files.h"
#include "support/message.h"
#include "support/process.h"

static void show_command(const Words *command) {
  fputs("#$", stderr);
  for (size_t i = 0; i < command->count; i++)
    fprintf(stderr, strchr(command->items[i], ' ') ? " \"%s\"" : " %s", command->items[i]);
  fputs("\n", stderr);
}

Step step_spawn(const ProcessRequest *request) {
  Step step = {request->words[0], process_start(request), NULL};
  if (step.process < 0 && !process_interrupted())
    message(MESSAGE_ERROR, "cannot run %s: %s", step.tool, strerror(errno));
  return step;
}

static const char *printed_file;

void steps_print_to(const char *file) { printed_file = file; }

Step step_start(const Build *build, const Words *command, const char *errors) {
  if (build->options->verbose) show_command(command);
  // Whatever an interrupted tool leaves behind then goes with our own files.
  const char *environment[] = {string_printf("TMPDIR=%s", scratch_folder()), NULL};
  Step step = step_spawn(&(ProcessRequest){.words = command->items,
                                           .environment = environment,
                                           .output = printed_file,
                                           .appends_output = true,
                                           .errors = errors});
  step.errors = errors;
  return step;
}

static bool is_empty_file(const char *path) {
  struct stat status;
  return path && stat(path, &status) == 0 && S_ISREG(status.st_mode) && !status.st_size;
}

bool step_finish(Step step) {
  if (step.process < 0) return false;
  int status = process_wait(step.process);
  if (WIFSIGNALED(status) && !process_interrupted())
    message(MESSAGE_ERROR, "%s was ended by a signal: %s", step.tool, strsignal(WTERMSIG(status)));
  else if (status && !process_interrupted() && is_empty_file(step.errors))
    message(MESSAGE_ERROR, "%s failed and left no message in %s; is that disk full?", step.tool,
            step.errors);
  return status == 0;
}

bool step_run(const Build *build, const Words *command) {
  return step_finish(step_start(build, command, NULL));
}

const char *read_step_file(const char *path, size_t *length) {
  Text contents = {0};
  if (!file_read(path, &contents)) {
    message(MESSAGE_ERROR, "cannot read %s: %s", path, strerror(errno));
    text_free(&contents);
    return NULL;
  }
  if (length) *length = contents.length;
  return string_take(&contents);
}

bool write_step_file(const char *path, const char *bytes, size_t length) {
  bool written = equal(path, "-") ? fwrite(bytes, 1, length, stdout) == length && !fflush(stdout)
                                  : file_write(path, bytes, length);
  if (!written && !process_interrupted())
    message(MESSAGE_ERROR, "cannot write %s: %s", path, strerror(errno));
  return written;
}

bool copy_step_file(const char *from, const char *to) {
  size_t length;
  const char *bytes = read_step_file(from, &length);
  return bytes && write_step_file(to, bytes, length);
}

void add_each(Words *command, const char *flag, const Words *values) {
  for (size_t i = 0; i < values->count; i++) words_add(command, flag, values->items[i]);
}

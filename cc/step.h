// The steps of a build: running a tool, reading a file, writing one. Each reports its own failure.
#ifndef CUEMU_CC_STEP_H
#define CUEMU_CC_STEP_H

#include "cc/route.h"
#include "support/process.h"

typedef struct {
  const char *tool;
  pid_t process;      // negative if it did not start
  const char *errors; // the file that takes its stderr, if one does
} Step;

Step step_spawn(const ProcessRequest *request);
// The tool's stderr goes to the file `errors`, if that is not null.
Step step_start(const Build *build, const Words *command, const char *errors);
// From here on, step_start appends each tool's stdout to this file. Null ends that.
void steps_print_to(const char *file);
bool step_finish(Step step);
bool step_run(const Build *build, const Words *command);

// Null on failure. `length` may be null.
const char *read_step_file(const char *path, size_t *length);
// The path "-" is stdout.
bool write_step_file(const char *path, const char *bytes, size_t length);
bool copy_step_file(const char *from, const char *to);

// Adds the flag, then the value, for each value.
void add_each(Words *command, const char *flag, const Words *values);

#endif

#include "cli/commands.h"
#include "cli/watch.h"
#include "support/message.h"

const char step_help[] = WATCH_HELP;

int command_step(Words words) {
  Request request = {0};
  int status = watch_prepare("step", BUILD_AS_WRITTEN, &words, &request);
  if (status) return status;
  const char *program = watch_build(&request);
  if (!program) return EXIT_BUILD_FAILED;
  program_become(program, &request.arguments);
}

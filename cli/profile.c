// cuemu profile: runs the program, optimised as usual, under the tool of tools/profile.
#include <stdlib.h>

#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/watch.h"
#include "support/message.h"

const char profile_help[] =
    "  --json FILE              also write the counts of every launch and line there\n" WATCH_HELP;

int command_profile(Words words) {
  const char *json = NULL;
  if (!take_option(&words, "json", &json)) return EXIT_USAGE;
  Request request = {0};
  int status = watch_prepare("profile", BUILD_OPTIMISED, &words, &request);
  if (status) return status;
  if (!watch_pass_output("json", json)) return EXIT_FAILURE;
  const char *program = watch_build(&request);
  if (!program) return EXIT_BUILD_FAILED;
  program_become(program, &request.arguments);
}
